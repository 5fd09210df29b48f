// Requests about the club, and the token in a page's address.

import { fetchJson } from "./poll.js";
import { sentence } from "./text.js";

/** What chat apps' own browsers say of themselves. On an iPhone they mostly leave out `Safari`. */
const IN_APP = /; wv\)|MicroMessenger|QQ\/|FBA[NV]|Instagram|Line\/|Telegram|iPhone(?!.*Safari)/;

/**
 * Makes a request, and returns the JSON of its answer, if it has any. Rejects with a sentence.
 * @param {string} method
 * @param {string | URL} path It is relative to the page.
 * @param {{body?: object, token?: string}} [options]
 */
export async function ask(method, path, { body, token } = {}) {
  /** @type {Record<string, string>} */
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const request = { method, headers, body: body && JSON.stringify(body) };
  const { status, body: answer } = await fetchJson(path, request);
  if (status === 0) throw new Error("The site cannot be reached. Check your connection.");
  if (status < 300) return answer;
  const cause = answer?.message || `a proxy answered with the status ${status}`;
  throw new Error(sentence(cause), { cause: answer?.kind });
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Joins or signs in, and tells the site what to call this browser in its member's list of devices.
 * @param {string | URL} path
 * @param {object} fields
 */
export function admit(path, fields) {
  const find = (/** @type {string[]} */ words) =>
    words.find((word) => navigator.userAgent.includes(word));
  const browser = find(["Firefox", "Edg", "Chrome", "Safari"])?.replace("Edg", "Edge");
  const system = find(["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"]);
  const device = [browser ?? "A browser", system].filter(Boolean).join(" on ");
  return ask("POST", path, { body: { ...fields, device } });
}

/** A link that was pasted into a sentence may have gained its full stop or bracket. */
export const tokenInAddress = () => location.hash.slice(1).match(/^[\da-f]{4}[\w-]*/i)?.[0];

export const isInApp = IN_APP.test(navigator.userAgent);

export function dropToken() {
  if (tokenInAddress())
    history.replaceState(history.state, "", location.pathname + location.search);
}

/**
 * Takes a token out of the address, so that sharing the address does not share the token. In a chat
 * app's browser it stays, since "Open in browser" passes on nothing but the address.
 */
export function takeToken() {
  const token = tokenInAddress();
  if (!isInApp) dropToken();
  return token;
}
