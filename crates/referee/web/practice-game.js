// A practice game, which this browser deals by itself, and in which moves can be taken back.

import { hasMove, slide } from "./slide.js";

/** @typedef {{cells: number[], score: number}} Position */

/** The chance that a new tile is a 4. */
const FOUR_CHANCE = 0.1;

/** @param {number[]} cells It gets a new tile. */
function spawn(cells) {
  const empty = cells.flatMap((exponent, cell) => (exponent ? [] : [cell]));
  const cell = empty[Math.floor(Math.random() * empty.length)];
  cells[cell] = Math.random() < FOUR_CHANCE ? 2 : 1;
  return { cell, exponent: cells[cell] };
}

export class PracticeGame {
  #columns;

  /**
   * @param {number} columns
   * @param {Position[]} positions The first, and the one after each move.
   */
  constructor(columns, positions) {
    this.#columns = columns;
    this.positions = positions;
  }

  /**
   * @param {number} rows
   * @param {number} columns
   * @param {number[]} [board] Without one, the game starts from two new tiles.
   */
  static start(rows, columns, board) {
    const cells = board ?? Array(rows * columns).fill(0);
    if (!board) for (let tile = 0; tile < 2; tile++) spawn(cells);
    return new PracticeGame(columns, [{ cells, score: 0 }]);
  }

  get moves() {
    return this.positions.length - 1;
  }

  get position() {
    return this.positions[this.moves];
  }

  get isOver() {
    return !hasMove(this.position.cells, this.#columns);
  }

  /**
   * Returns null if the move changes nothing.
   * @param {number} direction
   */
  play(direction) {
    const slid = slide(this.position.cells, this.#columns, direction);
    if (!slid) return null;
    const cells = [...slid.cells];
    const added = spawn(cells);
    this.positions.push({ cells, score: this.position.score + slid.points });
    return { slid, added };
  }

  undo() {
    if (this.moves > 0) this.positions.pop();
  }
}
