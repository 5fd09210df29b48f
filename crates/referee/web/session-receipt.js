// Fetching an attempt's sealed game, and saying whether it is the game that was played.

import { ask, isRefusal } from "./session-http.js";
import { Mismatch, insist, wrongMove } from "./witness-game.js";
import { checkSealed } from "./witness-seal.js";
import { resetSince } from "./witness.js";

/**
 * @typedef {import("./witness.js").Witness} Witness
 *
 * @typedef {object} Sign How we know that an attempt has ended.
 * @property {import("./session-line.js").Sealed} [sealed] It was sealed before our eyes.
 * @property {boolean} [isResigning]
 * @property {number} [current] The attempt that the referee has gone on to.
 * @property {boolean} [isTokenRefused] The attempt may then still be under way, on a new link.
 *
 * @typedef {object} Receipt It has `checked` or `mismatch`, or neither if there is no sealed game.
 * @property {Witness} witness
 * @property {string} [page] The sealed game's address.
 * @property {Awaited<ReturnType<typeof checkSealed>>} [checked]
 * @property {"restore" | "delete"} [lostBy] Why the referee lacks some or all of what was seen.
 * @property {string} [mismatch] How the referee went back on its word.
 * @property {unknown} [evidence] What it sent.
 */

/**
 * Null if the referee itself says that it has no such game.
 * @param {string} url
 */
const download = (url) =>
  ask(url, (body) => body?.format === "replay2048").catch((error) => {
    if (!isRefusal(error, "not_found")) throw error;
    return null;
  });

/**
 * Words for whatever a check threw. A message of the wrong shape fails in some other way than a
 * `Mismatch`.
 * @param {unknown} error
 */
export const mismatchOf = (error) =>
  error instanceof Mismatch ? error.message : "what it sent cannot be read";

/**
 * Null if the attempt has not ended after all. It rejects only if the referee cannot be reached, so
 * that it is worth trying again.
 * @param {import("./session-contest.js").Contest} contest
 * @param {Witness} witness
 * @param {Sign} sign
 * @returns {Promise<Receipt | null>}
 */
export async function collect(contest, witness, sign) {
  const key = String(sign.sealed?.page).match(/^\/g\/(\w+)$/)?.[1] ?? witness.heading.commitment;
  const page = new URL(`g/${encodeURIComponent(key)}`, contest.root).href;
  let received;
  try {
    received = await download(`${page}.json`);
    // After the download, so that the listing tells of any reset that explains what came.
    await contest.refresh();
  } catch (error) {
    if (!isRefusal(error, "no_contest")) throw error;
    return { witness, lostBy: "delete" };
  }
  if (sign.isTokenRefused && !received && !resetSince(witness, contest)) return null;
  const found = received ? { witness, page } : { witness };
  try {
    return { ...found, ...(await judge(contest, witness, sign, received)) };
  } catch (error) {
    return { ...found, mismatch: mismatchOf(error), evidence: received ?? undefined };
  }
}

/**
 * Throws if the referee has gone back on its word.
 * @param {import("./session-contest.js").Contest} contest
 * @param {Witness} witness
 * @param {Sign} sign
 * @param {import("./witness-seal.js").SealedGame | null} received
 * @returns {Promise<Partial<Receipt>>}
 */
async function judge(contest, witness, { sealed, isResigning, current = Infinity }, received) {
  const { attempt } = witness.heading;
  const lostBy = resetSince(witness, contest);
  insist(lostBy || received || !sealed, "it does not hand over the game that it says is sealed");
  insist(lostBy || current > attempt, `it denies attempt ${attempt}, for which it has dealt tiles`);
  if (!received) return { lostBy };

  const checked = await checkSealed(witness, received, contest);
  if (!witness.seen) return { checked };
  const [ours, theirs] = [witness.seen.turns.length, checked.game.turns.length];
  if (lostBy && theirs < ours) return { checked, lostBy };
  const firstUnshared = wrongMove(Math.min(ours, theirs) + 1);
  // A move is on disk before its tile is sent, so only a reset can undo it.
  insist(theirs >= ours, firstUnshared);
  if (sealed) {
    // No one else was playing.
    insist(ours === theirs, firstUnshared);
    insist(checked.ending !== "resigned" || isResigning, "it says that you resigned");
  }
  return { checked };
}
