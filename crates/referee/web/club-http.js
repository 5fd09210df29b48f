// Requests about the club, and the token in a page's address.

/**
 * Makes a request, and returns the JSON of its answer, if it has any. Rejects with a sentence.
 * @param {string} method
 * @param {string} path It is relative to the page.
 * @param {{body?: object, token?: string}} [options]
 */
export async function ask(method, path, { body, token } = {}) {
  /** @type {Record<string, string>} */
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const request = { method, headers, body: body && JSON.stringify(body) };
  const response = await fetch(path, request).catch(() => null);
  if (!response) throw new Error("The site cannot be reached. Check your connection.");
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const cause = answer?.message || `a proxy answered with the status ${response.status}`;
  const sentence = `${cause[0].toUpperCase()}${cause.slice(1)}.`;
  throw new Error(sentence, { cause: answer?.kind });
}

/** A link that was pasted into a sentence may have gained its full stop or bracket. */
export const tokenInAddress = () => location.hash.slice(1).match(/^[\w-]+/)?.[0];
