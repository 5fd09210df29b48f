// The two lines of play that explain a mark, side by side, to step through together.

import { BoardView } from "./board.js";
import { make, setText } from "./dom.js";
import { DIRECTIONS, DIRECTION_NAMES, cellsOf, slide } from "./slide.js";

/**
 * @typedef {{row: number, column: number, tile: number}} Spawn
 * @typedef {{direction: string, slid: number[][], spawn: Spawn}} LineMove
 *
 * @typedef {object} Explanation
 * @property {string} text
 * @property {number[][]} board
 * @property {LineMove[]} played_line
 * @property {LineMove[]} best_line
 */

class Variation {
  #label = make("figcaption");
  #boardElement = make("div");
  #board;
  #columns;
  #moves;
  #title;
  /** The position before each move, and after the last. */
  #positions;

  /**
   * @param {"played" | "better"} kind
   * @param {number[][]} start
   * @param {LineMove[]} moves
   */
  constructor(kind, start, moves) {
    this.#columns = start[0].length;
    this.#board = new BoardView(this.#boardElement, start.length, this.#columns);
    this.#moves = moves;
    this.#title = kind === "played" ? "Played" : "Better";
    this.#positions = [cellsOf(start), ...moves.map((move) => this.#after(move))];
    this.element = make("figure", { class: kind }, this.#label, this.#boardElement);
  }

  /** @param {LineMove} move */
  #after({ slid, spawn }) {
    const cells = cellsOf(slid);
    cells[this.#cellOf(spawn)] = spawn.tile / 2;
    return cells;
  }

  /** @param {Spawn} spawn */
  #cellOf({ row, column }) {
    return row * this.#columns + column;
  }

  /**
   * @param {number} steps How many of the moves have been made. A short line stays at its end.
   * @param {boolean} isAnimated
   */
  show(steps, isAnimated) {
    const made = this.#moves.slice(0, steps);
    const directions = made.map(({ direction }) => DIRECTIONS.indexOf(direction));
    const names = directions.map((direction) => DIRECTION_NAMES[direction]).join(", ");
    setText(this.#label, names ? `${this.#title}: ${names}` : this.#title);
    const last = made.at(-1);
    const slid =
      isAnimated &&
      steps === made.length &&
      slide(this.#positions[steps - 1], this.#columns, directions[steps - 1]);
    if (slid && last) {
      this.#board.slide(slid);
      this.#board.spawn(this.#cellOf(last.spawn), last.spawn.tile / 2);
    } else this.#board.show(this.#positions[made.length]);
    this.#boardElement.querySelectorAll(".cell").forEach((cell, index) => {
      cell.classList.toggle("new", last !== undefined && index === this.#cellOf(last.spawn));
    });
  }
}

/**
 * Fills an element with an explanation's lines, or hides it if there is none.
 * @param {HTMLElement} parent
 * @param {Explanation | null | undefined} why
 */
export function drawVariations(parent, why) {
  parent.hidden = !why?.board;
  if (!why?.board) return parent.replaceChildren();
  const lines = [
    new Variation("played", why.board, why.played_line),
    new Variation("better", why.board, why.best_line),
  ];
  const length = Math.max(why.played_line.length, why.best_line.length);
  const [back, forward] = [make("button", {}, "Step back"), make("button", {}, "Step on")];
  let steps = 1;
  const step = (/** @type {number} */ by) => {
    if (steps + by < 0 || steps + by > length) return;
    steps += by;
    for (const line of lines) line.show(steps, by > 0);
    // A button with the `disabled` attribute would lose the focus.
    back.setAttribute("aria-disabled", String(steps === 0));
    forward.setAttribute("aria-disabled", String(steps === length));
  };
  back.addEventListener("click", () => step(-1));
  forward.addEventListener("click", () => step(1));
  step(0);
  parent.replaceChildren(...lines.map((line) => line.element), back, forward);
}
