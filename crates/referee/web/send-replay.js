// Sends a replay to one of the routes that take one, and says in words why that failed.

import { fetchJson } from "./poll.js";
import { ROOT } from "./root.js";
import { sentence } from "./text.js";

/** The site's limit. A larger file is refused here, before it is sent. */
const MAX_BYTES = 8 * 2 ** 20;
/** An upload is given this many milliseconds, and one more for each of `BYTES_PER_MILLISECOND`. */
const BASE_TIMEOUT = 20_000;
const BYTES_PER_MILLISECOND = 100;
const NOT_A_REPLAY = "That is not a replay. Paste a whole share code, or choose a game's file.";

/**
 * @typedef {object} Answer It has either a page or a failure.
 * @property {number} status
 * @property {string} [failure]
 * @property {string} [page]
 * @property {string} [url]
 * @property {string} [first]
 * @property {string} [token]
 * @property {number} [score]
 */

/**
 * @param {string} route From the front page.
 * @param {Blob} replay A file's name goes with it, since a `.vrs` game keeps its player, date and
 *   score there.
 * @returns {Promise<Answer>}
 */
export async function sendReplay(route, replay) {
  const fail = (/** @type {string} */ failure, status = 0) => ({ status, failure });
  if (replay.size > MAX_BYTES) {
    return fail(`That is too large: a replay can have at most ${MAX_BYTES / 2 ** 20} MiB.`);
  }
  const body = await replay.arrayBuffer().catch(() => null);
  if (!body) return fail("That file cannot be read. Is it a folder?");
  const address = new URL(route, ROOT);
  if (replay instanceof File) address.searchParams.set("name", replay.name);
  const timeout = BASE_TIMEOUT + replay.size / BYTES_PER_MILLISECOND;
  const { status, body: answer } = await fetchJson(address, { method: "POST", body }, timeout);
  if (answer?.page) return { ...answer, status };
  if (status === 0) return fail("The site has not answered. Check your connection, and try again.");
  const reason = answer?.error?.message ?? answer?.message ?? reasonFromProxy(status);
  if (reason === "not a replay") return fail(NOT_A_REPLAY, status);
  if (reason.startsWith("not a replay")) return fail(sentence(`that is ${reason}`), status);
  return fail(sentence(status === 422 ? `that replay is rejected: ${reason}` : reason), status);
}

/** @param {number} status The status of a response that did not come from the site itself. */
function reasonFromProxy(status) {
  return status === 413
    ? "that is too large for the site's proxy, whose limit the organiser can raise"
    : `a proxy answered in place of the site, with the status ${status}`;
}
