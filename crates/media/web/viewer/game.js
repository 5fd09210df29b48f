// Decodes the game that `page/data.rs` embedded in the page, and computes its positions.

import { slide } from "../slide.js";

/** @typedef {{at: number, cells: number[], score: number}} Position After `at` moves. */

/**
 * @typedef {object} Step A move, and the position that it leads to.
 * @property {import("../slide.js").Slid} slid
 * @property {{cell: number, exponent: number}} spawn
 * @property {Position} after
 */

/**
 * @typedef {object} Data
 * @property {number} rows
 * @property {number} columns
 * @property {boolean} scoresMoves
 * @property {number} from
 * @property {number} to
 * @property {number} speed
 * @property {number} stride Moves between checkpoints.
 * @property {{cells: number[], score: number}[]} checkpoints
 * @property {{at: number, exponent: number}[]} milestones
 * @property {{at: number, note: string}[]} bookmarks
 * @property {string} turns
 * @property {string | null} pauses
 * @property {number} untimedPause
 */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

export class Game {
  #data;

  /** @param {Data} data */
  constructor(data) {
    this.#data = data;
    this.from = data.from;
    this.to = data.to;
    this.columns = data.columns;
  }

  /**
   * The nearest move that the page holds.
   * @param {number} at
   */
  clamp(at) {
    return Math.min(Math.max(at, this.from), this.to);
  }

  /**
   * How far along a move is, from 0 to 1.
   * @param {number} at
   */
  progressAt(at) {
    return (at - this.from) / Math.max(1, this.to - this.from);
  }

  /** @param {number} progress */
  moveAt(progress) {
    return this.clamp(this.from + Math.round(progress * (this.to - this.from)));
  }

  /**
   * For how many milliseconds the position after `at` moves is shown, at speed 1.
   * @param {number} at
   */
  pauseAt(at) {
    return this.#data.pauses ? this.#unpack(this.#data.pauses, at) : this.#data.untimedPause;
  }

  /**
   * The direction of the move that follows the position after `at` moves.
   * @param {number} at
   */
  directionAt(at) {
    return this.#unpack(this.#data.turns, at) & 3;
  }

  /**
   * @param {Position} before
   * @returns {Step}
   */
  stepFrom({ at, cells, score }) {
    const turn = this.#unpack(this.#data.turns, at);
    const slid = slide(cells, this.#data.columns, turn & 3);
    if (!slid) throw new Error(`move ${at + 1} changes nothing`);
    const spawn = { cell: turn >> 3, exponent: turn & 4 ? 2 : 1 };
    const points = this.#data.scoresMoves ? 1 : slid.points;
    const after = { at: at + 1, cells: [...slid.cells], score: score + points };
    after.cells[spawn.cell] = spawn.exponent;
    return { slid, spawn, after };
  }

  /**
   * @param {number} at
   * @param {Position} [known] A position to play on from, if it is nearer than a checkpoint.
   */
  positionAt(at, known) {
    const { stride, checkpoints } = this.#data;
    const index = Math.floor((at - this.from) / stride);
    /** @type {Position} */
    let position = { at: this.from + index * stride, ...checkpoints[index] };
    if (known && known.at > position.at && known.at <= at) position = known;
    while (position.at < at) position = this.stepFrom(position).after;
    return position;
  }

  /**
   * @param {string} packed
   * @param {number} at
   */
  #unpack(packed, at) {
    const index = 2 * (at - this.from);
    return DIGITS.indexOf(packed[index]) * 64 + DIGITS.indexOf(packed[index + 1]);
  }
}
