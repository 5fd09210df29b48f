// A refereed game as plain data that can be stored, and the rules that the game must follow.

import { DIRECTIONS, hasMove, slide } from "./slide.js";

/**
 * @typedef {{row: number, column: number, tile: number}} Spawn
 * @typedef {{size: string, rules: string}} Variant
 * @typedef {Variant & {start: Spawn[], moves: {direction: string, spawn: Spawn}[]}} Log
 *
 * @typedef {object} Game
 * @property {number} columns
 * @property {string} rules
 * @property {number[]} start The first board, as exponents by rows.
 * @property {number[]} turns Each move with its new tile, packed by `packTurn`.
 * @property {number[]} cells The board after those turns.
 * @property {number} score
 *
 * @typedef {{direction: number, cell: number, exponent: number}} Turn
 */

/** The referee has broken the rules or contradicted itself. The message says how. */
export class Mismatch extends Error {}

/**
 * Throws a `Mismatch` with the message `otherwise`, unless the condition holds.
 * @param {unknown} holds
 * @param {string} otherwise
 * @returns {asserts holds}
 */
export function ensure(holds, otherwise) {
  if (!holds) throw new Mismatch(otherwise);
}

export const WRONG_START = "the starting tiles do not match those that it showed";

/** @param {number} number Counted from 1. */
export const wrongMove = (number) =>
  `move ${number} or its tile does not match what was played and shown`;

/** @param {Turn} turn */
const packTurn = ({ direction, cell, exponent }) => (cell << 3) | ((exponent - 1) << 2) | direction;

/** @type {(packed: number) => Turn} */
export const unpackTurn = (packed) => ({
  direction: packed & 3,
  exponent: ((packed >> 2) & 1) + 1,
  cell: packed >> 3,
});

/** @param {string} size Such as `4x4`. */
export function dimensions(size) {
  const [rows, columns] = size.split("x").map(Number);
  return { rows, columns };
}

/**
 * @param {Spawn} spawn
 * @param {string} size
 */
function readSpawn(spawn, size) {
  const { rows, columns } = dimensions(size);
  const { row, column, tile } = spawn ?? {};
  /** @type {(index: number, count: number) => boolean} */
  const isBelow = (index, count) => Number.isInteger(index) && index >= 0 && index < count;
  ensure(
    isBelow(row, rows) && isBelow(column, columns) && (tile === 2 || tile === 4),
    "it dealt something other than a 2 or a 4 on the board",
  );
  return { cell: row * columns + column, exponent: tile / 2 };
}

/**
 * @param {Log["moves"][number]} move
 * @param {string} size
 * @returns {Turn}
 */
export function readTurn(move, size) {
  const direction = [...DIRECTIONS].indexOf(move.direction);
  ensure(direction >= 0, "it gave a move that is no direction");
  return { direction, ...readSpawn(move.spawn, size) };
}

/**
 * Reads a log's starting position and its turns, without playing them.
 * @param {Log} log
 */
export function readLog({ size, rules, start, moves }) {
  const { rows, columns } = dimensions(size);
  const cells = Array(rows * columns).fill(0);
  for (const { cell, exponent } of start.map((spawn) => readSpawn(spawn, size))) {
    cells[cell] = exponent;
  }
  ensure(start.length === 2 && cells.filter(Boolean).length === 2, WRONG_START);
  const turns = moves.map((move) => packTurn(readTurn(move, size)));
  return { opening: opening({ columns, rules, start: cells }), turns };
}

/**
 * The reverse of `readLog`.
 * @param {Game} game
 */
export function logOf({ columns, start, turns }) {
  /** @type {(cell: number, exponent: number) => Spawn} */
  const spawn = (cell, exponent) => ({
    row: Math.floor(cell / columns),
    column: cell % columns,
    tile: 2 ** exponent,
  });
  return {
    start: start.flatMap((exponent, cell) => (exponent ? [spawn(cell, exponent)] : [])),
    moves: turns.map(unpackTurn).map(({ direction, cell, exponent }) => ({
      direction: DIRECTIONS[direction],
      spawn: spawn(cell, exponent),
    })),
  };
}

/**
 * A game as it was before its first move.
 * @param {Pick<Game, "columns" | "rules" | "start">} game
 * @returns {Game}
 */
export function opening({ columns, rules, start }) {
  return { columns, rules, start, turns: [], cells: start, score: 0 };
}

/**
 * Adds a turn to a game. Throws a `Mismatch` if the turn is illegal.
 * @param {Game} game
 * @param {Turn} turn
 */
export function play(game, turn) {
  const slid = slide(game.cells, game.columns, turn.direction);
  ensure(slid?.cells[turn.cell] === 0, wrongMove(game.turns.length + 1));
  game.cells = Array.from(slid.cells);
  game.cells[turn.cell] = turn.exponent;
  game.score += game.rules === "moves" ? 1 : slid.points;
  game.turns.push(packTurn(turn));
}

/** @type {(game: Game, direction: number) => boolean} */
export const isBlocked = (game, direction) => !slide(game.cells, game.columns, direction);

/** @param {Game} game */
export const isOver = (game) => !hasMove(game.cells, game.columns);
