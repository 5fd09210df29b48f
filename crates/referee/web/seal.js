// Checks a sealed game against what the player saw. docs/formats.md gives the seal's layout, and
// the rule that deals the tiles. The signature is not checked here: `replay2048 verify` does that.

import { fromHex, sha256, toHex } from "./sha256.js";
import { ensure, isOver, opening, play, unpackTurn } from "./seen-game.js";
import { WRONG_ATTEMPT, WRONG_NONCE, readMatchingLog } from "./seen-attempt.js";

/**
 * @typedef {import("./seen-game.js").Game} Game
 * @typedef {import("./seen-game.js").Log & {seal: string, score: number}} SealedGame
 */

const ENDINGS = /** @type {const} */ (["over", "resigned", "target", "closed", "limit", "stopped"]);
const SIGNATURE_BYTES = 64;
/** A draw deals a 4 if its low 32 bits are less than this. */
const FOUR_BELOW = 429_496_730;
/** The check yields to the page after this many milliseconds, so that the page stays responsive. */
const YIELD_INTERVAL = 12;

/** @param {string} hex */
export function readSeal(hex) {
  ensure(/^([0-9a-f]{2}){199,}$/.test(hex), "the game that it handed over has no seal");
  const bytes = fromHex(hex);
  const view = new DataView(bytes.buffer);
  /** @type {(from: number, to: number) => string} */
  const text = (from, to) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(from, to));
  const playerAt = 135 + bytes[134];
  return {
    key: toHex(bytes.subarray(0, 32)),
    secret: bytes.subarray(32, 64),
    nonce: bytes.subarray(64, 80),
    attempt: view.getUint32(112, true),
    elapsed: Number(view.getBigUint64(124, true) - view.getBigUint64(116, true)),
    ending: ENDINGS[bytes[132]],
    contest: text(135, playerAt),
    player: text(playerAt, -SIGNATURE_BYTES),
  };
}

/**
 * Returns a function that takes a draw's number and a board, and returns the tile that is dealt.
 * @param {{secret: Uint8Array, nonce: Uint8Array}} seal
 */
function dealer({ secret, nonce }) {
  const input = Uint8Array.of(...secret, ...nonce, ...new Uint8Array(8));
  const counter = new DataView(input.buffer, input.length - 8);
  return (/** @type {number} */ draw, /** @type {number[]} */ cells) => {
    counter.setUint32(0, draw, true);
    const output = new DataView(sha256(input).buffer);
    const empty = [...cells.keys()].filter((cell) => cells[cell] === 0);
    return {
      cell: empty[Math.floor((output.getUint32(4, true) * empty.length) / 2 ** 32)],
      exponent: output.getUint32(0, true) < FOUR_BELOW ? 2 : 1,
    };
  };
}

/**
 * Plays turns from a game's first board, and checks that each tile is the one that `deal` gives.
 * @param {ReturnType<typeof dealer>} deal
 * @param {Game} first
 * @param {number[]} turns
 */
async function playAndCheckTiles(deal, first, turns) {
  const game = opening(first);
  const start = game.start.map(() => 0);
  for (const draw of [0, 1]) {
    const { cell, exponent } = deal(draw, start);
    start[cell] = game.rules === "moves" ? 1 : exponent;
  }
  ensure(String(start) === String(game.start), "its secret does not deal the starting tiles");

  let lastYield = performance.now();
  for (const [index, packed] of turns.entries()) {
    const turn = unpackTurn(packed);
    play(game, turn);
    const slid = [...game.cells];
    slid[turn.cell] = 0;
    const { cell, exponent } = deal(index + 2, slid);
    ensure(
      cell === turn.cell && exponent === turn.exponent,
      `the tile after move ${index + 1} is not the one that its secret deals`,
    );
    if (performance.now() - lastYield > YIELD_INTERVAL) {
      await new Promise((resolve) => setTimeout(resolve));
      lastYield = performance.now();
    }
  }
  return game;
}

/**
 * Checks everything about a sealed game except its length. Throws a `Mismatch` on any difference.
 * @param {import("./seen-attempt.js").SeenAttempt} seenAttempt
 * @param {SealedGame} sealed The game in the JSON format.
 * @param {{name: string, key: string, target: number | null}} contest
 */
export async function checkSealed(seenAttempt, sealed, contest) {
  const { heading, seen } = seenAttempt;
  const seal = readSeal(sealed.seal);
  ensure(
    toHex(sha256(seal.secret)) === heading.commitment,
    "its secret does not match the fingerprint that it showed before the game",
  );
  ensure(toHex(seal.nonce) === seenAttempt.nonce, WRONG_NONCE);
  ensure(seal.key === contest.key, "the seal names another key than the contest's");
  ensure(
    seal.contest.toLowerCase() === contest.name.toLowerCase() &&
      seal.player === heading.player &&
      seal.attempt === heading.attempt,
    WRONG_ATTEMPT,
  );

  const deal = dealer(seal);
  const log = readMatchingLog(seenAttempt, sealed);
  const game = await playAndCheckTiles(deal, log.opening, log.turns);
  if (seen && seen.turns.length > game.turns.length)
    await playAndCheckTiles(deal, seen, seen.turns);
  for (const lost of seenAttempt.lost ?? []) await playAndCheckTiles(deal, lost, lost.turns);
  ensure(sealed.score === game.score, "the sealed game has the wrong score");

  const { ending, elapsed } = seal;
  // The organiser may have changed the target since the offer, or just before it.
  const targets = [seenAttempt.target, contest.target];
  const hasTarget = targets.some((target) => target && 2 ** Math.max(...game.cells) >= target);
  ensure(
    ending && (ending !== "over" || isOver(game)) && (ending !== "target" || hasTarget),
    "the seal gives an ending that the game did not have",
  );
  return { game, ending, elapsed, secret: toHex(seal.secret) };
}
