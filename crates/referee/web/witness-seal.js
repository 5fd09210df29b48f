// Checking a sealed game against what was seen. docs/formats.md gives the seal's layout, and
// the rule that deals the tiles. The signature is left to `replay2048 verify`.

import { fromHex, sha256, toHex } from "./sha256.js";
import { insist, isOver, opening, play, unpackTurn } from "./witness-game.js";
import { WRONG_ATTEMPT, WRONG_NONCE, readAgreeing } from "./witness.js";

/**
 * @typedef {import("./witness-game.js").Game} Game
 * @typedef {import("./witness-game.js").Log & {seal: string, score: number}} SealedGame
 */

const ENDINGS = /** @type {const} */ (["over", "resigned", "target", "closed", "limit", "stopped"]);
const SIGNATURE_BYTES = 64;
/** A draw whose low half is less than this is a 4. */
const FOUR_BELOW = 429_496_730;
/** The page gets a turn after this many milliseconds of checking. */
const LONGEST_STRETCH = 12;

/** @param {string} hex */
function readSeal(hex) {
  insist(/^([0-9a-f]{2}){199,}$/.test(hex), "the game that it handed over has no seal");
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
 * Gives a function from a draw's number and a board to the tile that is dealt there.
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
 * Plays turns from a game's first board, and holds every tile to the deal.
 * @param {ReturnType<typeof dealer>} deal
 * @param {Game} first
 * @param {number[]} turns
 */
async function playDealt(deal, first, turns) {
  const game = opening(first);
  const start = game.start.map(() => 0);
  for (const draw of [0, 1]) {
    const { cell, exponent } = deal(draw, start);
    start[cell] = game.rules === "moves" ? 1 : exponent;
  }
  insist(String(start) === String(game.start), "its secret does not deal the starting tiles");

  let rested = performance.now();
  for (const [index, packed] of turns.entries()) {
    const turn = unpackTurn(packed);
    play(game, turn);
    const slid = [...game.cells];
    slid[turn.cell] = 0;
    const { cell, exponent } = deal(index + 2, slid);
    insist(
      cell === turn.cell && exponent === turn.exponent,
      `the tile after move ${index + 1} is not the one that its secret deals`,
    );
    if (performance.now() - rested > LONGEST_STRETCH) {
      await new Promise((resolve) => setTimeout(resolve));
      rested = performance.now();
    }
  }
  return game;
}

/**
 * Checks all but the sealed game's length, or throws a `Mismatch`.
 * @param {import("./witness.js").Witness} witness
 * @param {SealedGame} sealed The JSON form.
 * @param {{name: string, key: string, target: number | null}} contest
 */
export async function checkSealed(witness, sealed, contest) {
  const { heading, seen } = witness;
  const seal = readSeal(sealed.seal);
  insist(
    toHex(sha256(seal.secret)) === heading.commitment,
    "its secret does not match the commitment that it made before the game",
  );
  insist(toHex(seal.nonce) === witness.nonce, WRONG_NONCE);
  insist(seal.key === contest.key, "the seal names another key than the contest's");
  insist(
    seal.contest.toLowerCase() === contest.name.toLowerCase() &&
      seal.player === heading.player &&
      seal.attempt === heading.attempt,
    WRONG_ATTEMPT,
  );

  const deal = dealer(seal);
  const log = readAgreeing(witness, sealed);
  const game = await playDealt(deal, log.opening, log.turns);
  if (seen && seen.turns.length > game.turns.length) await playDealt(deal, seen, seen.turns);
  insist(sealed.score === game.score, "the sealed game has the wrong score");

  const { ending, elapsed } = seal;
  // The organiser may have changed the race since, or just before the offer.
  const targets = [witness.target, contest.target];
  const hasTarget = targets.some((target) => target && 2 ** Math.max(...game.cells) >= target);
  insist(
    ending && (ending !== "over" || isOver(game)) && (ending !== "target" || hasTarget),
    "the seal gives an ending that the game did not have",
  );
  return { game, ending, elapsed, secret: toHex(seal.secret) };
}
