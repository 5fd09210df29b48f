// What a player has seen of one attempt, and holding the referee to it during play. There is no
// I/O here. Each check throws a `Mismatch`, and then leaves the witness as it was.

import { cellsOf } from "./slide.js";
import {
  WRONG_START,
  insist,
  isBlocked,
  play,
  readLog,
  readTurn,
  unpackTurn,
  wrongMove,
} from "./witness-game.js";

/**
 * @typedef {import("./witness-game.js").Game} Game
 * @typedef {import("./session-line.js").Heading} Heading
 *
 * @typedef {object} Witness
 * @property {Heading} heading
 * @property {string} nonce
 * @property {boolean} isOwnNonce Whether this browser drew it.
 * @property {Game | null} seen Null until the referee has answered `start`.
 * @property {import("./session-contest.js").Reset | null} [reset] The contest's, when it began.
 * @property {number | null} [target] Likewise.
 * @property {number[]} [unanswered] The moves that were on their way when the page was left.
 */

export const WRONG_VARIANT = "the board or the rules are not the contest's";
export const WRONG_NONCE = "the game does not use the nonce that was sent for it";
export const WRONG_ATTEMPT = "the game is for another contest, player or attempt";

/**
 * @param {Heading} heading
 * @param {string} nonce
 * @param {boolean} isOwnNonce
 * @param {import("./session-contest.js").Contest} contest
 * @returns {Witness}
 */
export function newWitness(heading, nonce, isOwnNonce, { reset, target }) {
  const { player, size, rules, attempt, attempts, commitment } = heading;
  heading = { player, size, rules, attempt, attempts, commitment };
  return { heading, nonce, isOwnNonce, seen: null, reset, target };
}

/**
 * Why the referee may have lost an attempt, if it has announced a reset since that began.
 * @param {Witness} witness
 * @param {import("./session-contest.js").Contest} contest
 */
export const resetSince = (witness, { reset }) =>
  reset && reset.at !== witness.reset?.at ? reset.cause : undefined;

/** @type {(ours: import("./witness-game.js").Variant, theirs: typeof ours) => boolean} */
export const isSameVariant = (ours, theirs) =>
  ours.size === theirs.size && ours.rules === theirs.rules;

/**
 * Reads a log, which must be the game that was seen for as long as both last.
 * @param {Witness} witness
 * @param {import("./witness-game.js").Log} log
 */
export function readAgreeing({ heading, seen }, log) {
  insist(isSameVariant(heading, log), WRONG_VARIANT);
  const { opening, turns } = readLog(log);
  if (seen) {
    insist(String(opening.start) === String(seen.start), WRONG_START);
    const stray = seen.turns.findIndex((turn, i) => i < turns.length && turn !== turns[i]);
    insist(stray < 0, wrongMove(stray + 1));
  }
  return { opening, turns };
}

/**
 * Takes up a `game`, which must have every tile that was seen. Not even a reset excuses a shorter
 * one, since a reset ends every attempt under way.
 * @param {Witness} witness
 * @param {import("./session-line.js").GameSoFar} reply
 */
export function resume(witness, reply) {
  const { heading, seen } = witness;
  insist(
    reply.commitment === heading.commitment,
    "it has changed the commitment that it made before the game",
  );
  insist(reply.nonce === witness.nonce, WRONG_NONCE);
  insist(reply.player === heading.player && reply.attempt === heading.attempt, WRONG_ATTEMPT);

  const { opening, turns } = readAgreeing(witness, reply);
  insist(!seen || turns.length >= seen.turns.length, wrongMove(turns.length + 1));
  const game = seen ? { ...seen, turns: [...seen.turns] } : opening;
  for (const turn of turns.slice(game.turns.length)) play(game, unpackTurn(turn));
  insist(
    String(cellsOf(reply.board)) === String(game.cells) && reply.score === game.score,
    "the game that it sent has the wrong board or score",
  );
  witness.seen = game;
  heading.attempts = reply.attempts;
  return game;
}

/**
 * Takes in the answer to a move, and gives its turn.
 * @param {Witness} witness
 * @param {number} sent
 * @param {import("./session-line.js").Dealt} dealt
 */
export function deal({ heading, seen }, sent, dealt) {
  insist(seen, WRONG_START);
  const number = seen.turns.length + 1;
  const turn = readTurn(dealt, heading.size);
  insist(dealt.move === number && turn.direction === sent, wrongMove(number));
  const { cells, score } = seen;
  play(seen, turn);
  if (seen.score !== dealt.score) {
    Object.assign(seen, { cells, score }).turns.pop();
    insist(false, `it gave the wrong score after move ${number}`);
  }
  return turn;
}

/**
 * A referee that could refuse legal moves could steer the game.
 * @param {Game} game
 * @param {number} sent
 */
export function checkBlocked(game, sent) {
  insist(isBlocked(game, sent), `it refused move ${game.turns.length + 1}, which is legal`);
}

/**
 * The waiting moves that are left once those that the referee took, while its answers were being
 * lost, are struck off. Null if the game went some other way.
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
