// What a player has seen of one attempt, and the checks of the referee's replies against it. There
// is no I/O here. A check that fails throws a `Mismatch`, and leaves the `SeenAttempt` unchanged.

import { cellsOf } from "./slide.js";
import {
  WRONG_START,
  ensure,
  isBlocked,
  play,
  readLog,
  readTurn,
  unpackTurn,
  wrongMove,
} from "./seen-game.js";

/**
 * @typedef {import("./seen-game.js").Game} Game
 * @typedef {import("./session-connection.js").AttemptInfo} AttemptInfo
 *
 * @typedef {object} SeenAttempt Browsers store this, so its fields keep their names.
 * @property {AttemptInfo} heading Whose attempt it is, and on what terms.
 * @property {string} nonce
 * @property {boolean} isOwnNonce Whether this browser generated the nonce.
 * @property {Game | null} seen The game so far. Null until the referee has answered `start`.
 * @property {import("./session-contest.js").Reset | null} [reset] The contest's last reset when the
 *   attempt began.
 * @property {number | null} [target] The contest's target tile when the attempt began.
 * @property {Game[]} [lost] Lines of play that the referee went back on. Earlier releases stored these.
 * @property {number[]} [unanswered] The moves that were in flight when the player left the page.
 */

export const WRONG_VARIANT = "the board or the rules are not the contest's";
export const WRONG_NONCE = "the game does not use the random number that was sent for it";
export const WRONG_ATTEMPT = "the game is for another contest, player or attempt";

/**
 * @param {AttemptInfo} info
 * @param {string} nonce
 * @param {boolean} isOwnNonce
 * @param {import("./session-contest.js").Contest} contest
 * @returns {SeenAttempt}
 */
export function newSeenAttempt(info, nonce, isOwnNonce, { reset, target }) {
  const { player, size, rules, attempt, attempts, commitment } = info;
  const heading = { player, size, rules, attempt, attempts, commitment };
  return { heading, nonce, isOwnNonce, seen: null, reset, target };
}

/**
 * Returns the cause of any reset since the attempt began, by which the referee may have lost it.
 * @param {SeenAttempt} seenAttempt
 * @param {import("./session-contest.js").Contest} contest
 */
export const resetSince = (seenAttempt, { reset }) =>
  reset && reset.at !== seenAttempt.reset?.at ? reset.cause : undefined;

/** @type {(ours: import("./seen-game.js").Variant, theirs: typeof ours) => boolean} */
export const isSameVariant = (ours, theirs) =>
  ours.size === theirs.size && ours.rules === theirs.rules;

/**
 * Reads a log, and checks that it matches the game that was seen, up to the end of the shorter.
 * @param {SeenAttempt} seenAttempt
 * @param {import("./seen-game.js").Log} log
 */
export function readMatchingLog({ heading, seen }, log) {
  ensure(isSameVariant(heading, log), WRONG_VARIANT);
  const { opening, turns } = readLog(log);
  if (seen) {
    ensure(String(opening.start) === String(seen.start), WRONG_START);
    const firstDifference = seen.turns.findIndex(
      (turn, i) => i < turns.length && turn !== turns[i],
    );
    ensure(firstDifference < 0, wrongMove(firstDifference + 1));
  }
  return { opening, turns };
}

/**
 * Continues from a `game` reply, which must have every tile that was seen. Not even a reset excuses
 * a shorter game, since a reset ends every attempt that is under way.
 * @param {SeenAttempt} seenAttempt
 * @param {import("./session-connection.js").GameSoFar} reply
 */
export function resume(seenAttempt, reply) {
  const { heading, seen } = seenAttempt;
  ensure(
    reply.commitment === heading.commitment,
    "it has changed the fingerprint that it showed before the game",
  );
  ensure(reply.nonce === seenAttempt.nonce, WRONG_NONCE);
  ensure(reply.player === heading.player && reply.attempt === heading.attempt, WRONG_ATTEMPT);

  const { opening, turns } = readMatchingLog(seenAttempt, reply);
  ensure(!seen || turns.length >= seen.turns.length, wrongMove(turns.length + 1));
  const game = seen ? { ...seen, turns: [...seen.turns] } : opening;
  for (const turn of turns.slice(game.turns.length)) play(game, unpackTurn(turn));
  ensure(
    String(cellsOf(reply.board)) === String(game.cells) && reply.score === game.score,
    "the game that it sent has the wrong board or score",
  );
  seenAttempt.seen = game;
  heading.attempts = reply.attempts;
  return game;
}

/**
 * Checks and applies the answer to a move, and returns its turn.
 * @param {SeenAttempt} seenAttempt
 * @param {number} sent
 * @param {import("./session-connection.js").Dealt} dealt
 */
export function deal({ heading, seen }, sent, dealt) {
  ensure(seen, WRONG_START);
  const number = seen.turns.length + 1;
  const turn = readTurn(dealt, heading.size);
  ensure(dealt.move === number && turn.direction === sent, wrongMove(number));
  const { cells, score } = seen;
  play(seen, turn);
  if (seen.score !== dealt.score) {
    Object.assign(seen, { cells, score }).turns.pop();
    ensure(false, `it gave the wrong score after move ${number}`);
  }
  return turn;
}

/**
 * Checks that a refused move changes nothing. By refusing legal moves, a referee could steer a
 * game.
 * @param {Game} game
 * @param {number} sent
 */
export function checkBlocked(game, sent) {
  ensure(isBlocked(game, sent), `it refused move ${game.turns.length + 1}, which is legal`);
}

/**
 * Returns the waiting moves, without those that the referee played while its answers were being
 * lost. Returns null if the referee's game has other moves than these.
 * @param {number[]} waiting
 * @param {Game} before
 * @param {Game} after
 */
export function stillWaiting(waiting, before, after) {
  const game = { ...before, turns: [] };
  const left = [...waiting];
  for (const turn of after.turns.slice(before.turns.length).map(unpackTurn)) {
    while (left.length > 0 && isBlocked(game, left[0])) left.shift();
    if (left.shift() !== turn.direction) return null;
    play(game, turn);
  }
  return left;
}
