// Fetches an attempt's sealed game, and checks that it is the game that was played.

import { requestJson, isRefusal } from "./session-http.js";
import { Mismatch, ensure, wrongMove } from "./seen-game.js";
import { checkSealed } from "./seal.js";
import { resetSince } from "./seen-attempt.js";

/**
 * @typedef {import("./seen-attempt.js").SeenAttempt} SeenAttempt
 *
 * @typedef {object} EndSignal How we know that an attempt has ended.
 * @property {import("./session-connection.js").Sealed} [sealed] The referee sent this while we were
 *   connected.
 * @property {boolean} [isResigning]
 * @property {number} [current] The attempt that the referee has gone on to.
 * @property {boolean} [isTokenRefused] If so, the attempt may still be going on under a new link.
 *
 * @typedef {object} Receipt How an attempt ended. It has `checked` or `mismatch`, or neither if
 *   there is no sealed game. It is stored in the tab's history entry, so its fields keep their
 *   names.
 * @property {SeenAttempt} witness
 * @property {string} [page] The sealed game's address.
 * @property {Awaited<ReturnType<typeof checkSealed>>} [checked]
 * @property {"restore" | "delete"} [lostBy] Why the referee lacks some or all of what was seen.
 * @property {string} [mismatch] How the referee contradicted itself or broke the rules.
 * @property {unknown} [evidence] What the referee sent.
 */

/**
 * Downloads a sealed game. Returns null if the referee itself says that it has no such game.
 * @param {string} url
 */
const download = (url) =>
  requestJson(url, (body) => body?.format === "replay2048").catch((error) => {
    if (!isRefusal(error, "not_found")) throw error;
    return null;
  });

/**
 * Describes whatever a check threw. A message of the wrong shape throws some other error than a
 * `Mismatch`.
 * @param {unknown} error
 */
export const describeMismatch = (error) =>
  error instanceof Mismatch ? error.message : "what it sent cannot be read";

/**
 * Returns the receipt, or null if the attempt has not ended after all. Rejects only if the referee
 * cannot be reached, so a rejection is worth a retry.
 * @param {import("./session-contest.js").Contest} contest
 * @param {SeenAttempt} seenAttempt
 * @param {EndSignal} endSignal
 * @param {string | null} [token] The player's token for this contest alone, if they have one.
 * @returns {Promise<Receipt | null>}
 */
export async function fetchReceipt(contest, seenAttempt, endSignal, token) {
  const key =
    String(endSignal.sealed?.page).match(/^\/g\/(\w+)$/)?.[1] ?? seenAttempt.heading.commitment;
  const page = new URL(`g/${encodeURIComponent(key)}`, contest.root).href;
  let received;
  try {
    received = await download(`${page}.json`);
    // Refresh after the download, so that the listing shows any reset that explains its result.
    await contest.refresh();
  } catch (error) {
    if (!isRefusal(error, "no_contest")) throw error;
    // A contest that has just been made private seems gone until its token is presented.
    if (token && (await contest.present(token)))
      return fetchReceipt(contest, seenAttempt, endSignal);
    return contest.isPrivate ? null : { witness: seenAttempt, lostBy: "delete" };
  }
  if (endSignal.isTokenRefused && !received && !resetSince(seenAttempt, contest)) return null;
  const found = received ? { witness: seenAttempt, page } : { witness: seenAttempt };
  try {
    return { ...found, ...(await checkAgainstSeen(contest, seenAttempt, endSignal, received)) };
  } catch (error) {
    return { ...found, mismatch: describeMismatch(error), evidence: received ?? undefined };
  }
}

/**
 * Compares the referee's record with what was seen. Throws a `Mismatch` if they disagree.
 * @param {import("./session-contest.js").Contest} contest
 * @param {SeenAttempt} seenAttempt
 * @param {EndSignal} endSignal
 * @param {import("./seal.js").SealedGame | null} received
 * @returns {Promise<Partial<Receipt>>}
 */
async function checkAgainstSeen(
  contest,
  seenAttempt,
  { sealed, isResigning, current = Infinity },
  received,
) {
  const { attempt } = seenAttempt.heading;
  const lostBy = resetSince(seenAttempt, contest);
  ensure(lostBy || received || !sealed, "it does not hand over the game that it says is sealed");
  ensure(lostBy || current > attempt, `it denies attempt ${attempt}, for which it has dealt tiles`);
  if (!received) return { lostBy };

  const checked = await checkSealed(seenAttempt, received, contest);
  if (!seenAttempt.seen) return { checked };
  const [ours, theirs] = [seenAttempt.seen.turns.length, checked.game.turns.length];
  if (lostBy && theirs < ours) return { checked, lostBy };
  const firstDifference = wrongMove(Math.min(ours, theirs) + 1);
  // The referee stores a move before it sends the tile, so only a reset can undo a move.
  ensure(theirs >= ours, firstDifference);
  if (sealed) {
    // The game was sealed on this connection, so no one else can have played or resigned.
    ensure(ours === theirs, firstDifference);
    ensure(checked.ending !== "resigned" || isResigning, "it says that you resigned");
  }
  return { checked };
}
