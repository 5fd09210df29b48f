// Asks the site for something that it works out in the background, until that is ready.

const POLL_MILLISECONDS = 700;
const MAX_PAUSE = 10_000;
/** A request is given up, and made again, if it takes longer than this. */
const REQUEST_TIMEOUT = 20_000;
/** The HTTP statuses that mean "try again later". */
const BUSY = [408, 429, 502, 503, 504];

/**
 * @typedef {object} Options
 * @property {(progress: any) => void} [onProgress] Called with the body of each 202.
 * @property {(isBusy: boolean) => void} [onTrouble] Called if the site is busy, or cannot be reached.
 * @property {() => boolean} [isWanted] Once this is false, no more requests are made.
 * @property {RequestInit} [request]
 */

/**
 * Resolves with the JSON of the first 200, or with null if that is no longer wanted. It rejects
 * only with a refusal: a lost connection is tried again for as long as it takes.
 * @param {string | URL} link
 * @param {Options} [options]
 */
export async function poll(link, { onProgress, onTrouble, isWanted = () => true, request } = {}) {
  for (let failures = 0; isWanted();) {
    const { status, body } = await fetchJson(link, request);
    if (!isWanted()) break;
    if (status === 200 && body) return body;
    if (status === 202 && body) {
      failures = 0;
      onProgress?.(body);
    } else if (!BUSY.includes(status) && (body?.message || (status >= 400 && status < 500))) {
      throw new Error(body?.message ?? `a proxy answered with the status ${status}`);
    } else {
      failures += 1;
      onTrouble?.(Boolean(body?.message));
    }
    await pause(Math.min(POLL_MILLISECONDS * 2 ** failures, MAX_PAUSE));
  }
  return null;
}

/**
 * Makes one request. The status is 0 if there was no answer in time.
 * @param {string | URL} link
 * @param {RequestInit} [request]
 * @returns {Promise<{status: number, body: any}>}
 */
export async function fetchJson(link, request, timeout = REQUEST_TIMEOUT) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), timeout);
  const response = await fetch(link, { ...request, signal: controller.signal }).catch(() => null);
  const body = (await response?.json().catch(() => null)) ?? null;
  clearTimeout(timer);
  return { status: controller.signal.aborted ? 0 : (response?.status ?? 0), body };
}

/**
 * Waits, but no longer than until the device comes online.
 * @param {number} milliseconds
 */
function pause(milliseconds) {
  return new Promise((resolve) => {
    const wake = () => resolve(removeEventListener("online", wake));
    addEventListener("online", wake);
    setTimeout(wake, milliseconds);
  });
}
