// Fetching an attempt's sealed game, and saying whether it is the game that was played.

import { Mismatch, insist, wrongMove } from "./witness-game.js";
import { checkSealed } from "./witness-seal.js";

/**
 * @typedef {import("./witness.js").Witness} Witness
 *
 * @typedef {object} Sign How we know that an attempt has ended.
 * @property {import("./session-line.js").Sealed} [sealed] It was sealed before our eyes.
 * @property {boolean} [isResigning]
 * @property {number} [current] The attempt that the referee has gone on to.
 *
 * @typedef {object} Receipt It has `checked` or `mismatch`, or neither if there is no sealed game.
 * @property {Witness} witness
 * @property {string} [page] The sealed game's address.
 * @property {Awaited<ReturnType<typeof checkSealed>>} [checked]
 * @property {string} [mismatch] How the referee went back on its word.
 * @property {unknown} [evidence] What it sent.
 */

/** Milliseconds to wait for the first byte, and then for the last. */
const ANSWER_TIME = 15_000;
const DOWNLOAD_TIME = 120_000;

/**
 * Null if the referee has no such game. What is not JSON is taken for the page of a proxy or a
 * hotel's network, which the referee must not be blamed for.
 * @param {string} url
 */
async function download(url) {
  const patience = new AbortController();
  let timer = setTimeout(() => patience.abort(), ANSWER_TIME);
  try {
    const response = await fetch(url, { signal: patience.signal });
    clearTimeout(timer);
    timer = setTimeout(() => patience.abort(), DOWNLOAD_TIME);
    const body = await response.json();
    if (response.status === 404 && body.type === "error") return null;
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    return body;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Words for whatever a check threw. A message of the wrong shape fails in some other way than a
 * `Mismatch`.
 * @param {unknown} error
 */
export const mismatchOf = (error) =>
  error instanceof Mismatch ? error.message : "what it sent cannot be read";

/**
 * Rejects only if the referee cannot be reached, so that it is worth trying again.
 * @param {import("./session-contest.js").Contest} contest
 * @param {Witness} witness
 * @param {Sign} sign
 * @returns {Promise<Receipt>}
 */
export async function collect(contest, witness, { sealed, isResigning, current = Infinity }) {
  const { attempt, commitment } = witness.heading;
  const key = String(sealed?.page).match(/^\/g\/(\w+)$/)?.[1] ?? commitment;
  const page = new URL(`g/${encodeURIComponent(key)}`, contest.root).href;
  const received = await download(`${page}.json`);
  try {
    if (received === null) {
      insist(!sealed, "it does not hand over the game that it says is sealed");
      insist(current > attempt, `it denies attempt ${attempt}, for which it has dealt tiles`);
      return { witness };
    }
    const checked = await checkSealed(witness, received, contest);
    if (sealed && witness.seen) {
      // No move can have been lost, and no one else was playing.
      const [ours, theirs] = [witness.seen.turns.length, checked.game.turns.length];
      insist(ours === theirs, wrongMove(Math.min(ours, theirs) + 1));
      insist(checked.ending !== "resigned" || isResigning, "it says that you resigned");
    }
    return { witness, page, checked };
  } catch (error) {
    if (received === null) return { witness, mismatch: mismatchOf(error) };
    return { witness, page, mismatch: mismatchOf(error), evidence: received };
  }
}
