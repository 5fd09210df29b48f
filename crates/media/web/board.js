// A board on the screen, as a table that a screen reader can navigate. Each tile is put in its
// final cell at once, and the animation only draws it on its way there. So the page never lags the
// game.

import { make } from "./dom.js";

const SLIDE_MILLISECONDS = 100;
const POP_MILLISECONDS = 120;
/** The distance from one cell to the next, in tile widths. `base.css` leaves the same gap. */
const PITCH = 1 / 0.9;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} exponent */
function makeTile(exponent) {
  const attributes = { class: "tile", "data-exponent": String(exponent) };
  return make("div", attributes, make("span", {}, String(2 ** exponent)));
}

export class BoardView {
  #columns;
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {number[]} */
  #exponents;
  /** @type {Animation[]} */
  #animations = [];
  /** @type {HTMLElement[]} Tiles that have merged, and are still drawn sliding. */
  #leaving = [];
  #slideEnds = 0;

  /**
   * @param {HTMLElement} element It gets the class `board`, and its children are replaced.
   * @param {number} rows
   * @param {number} columns
   */
  constructor(element, rows, columns) {
    this.#columns = columns;
    this.#exponents = new Array(rows * columns).fill(0);
    const table = make("div", { class: "grid", role: "table", "aria-label": "Board" });
    for (let row = 0; row < rows; row++) {
      const cells = Array.from({ length: columns }, () =>
        make("div", { class: "cell", role: "cell" }),
      );
      this.#cells.push(...cells);
      table.append(make("div", { role: "row" }, ...cells));
    }
    element.classList.add("board");
    element.style.setProperty("--rows", String(rows));
    element.style.setProperty("--columns", String(columns));
    element.replaceChildren(table);
    if (!CSS.supports("container-type", "size")) {
      const measure = () => table.style.setProperty("--unit", `${table.clientWidth / 100}px`);
      new ResizeObserver(measure).observe(table);
    }
  }

  /**
   * Shows a position at once.
   * @param {readonly number[]} cells Exponents by rows.
   */
  show(cells) {
    for (const animation of this.#animations.splice(0)) animation.cancel();
    for (const tile of this.#leaving.splice(0)) tile.remove();
    this.#slideEnds = 0;
    cells.forEach((exponent, cell) => this.#place(cell, exponent));
  }

  /**
   * Slides the tiles of the position that is shown.
   * @param {import("./slide.js").Slid} slid
   * @param {number} [milliseconds]
   */
  slide({ cells, motions }, milliseconds = SLIDE_MILLISECONDS) {
    this.show(cells);
    if (reducedMotion.matches || milliseconds <= 0) return;
    this.#slideEnds = performance.now() + milliseconds;
    const merged = new Set(motions.filter((motion) => motion.merges).map((motion) => motion.to));
    for (const { from, to } of motions) {
      if (merged.has(to)) this.#slideAndRemove(cells[to] - 1, from, to, milliseconds);
      else if (from !== to) this.#animateSlide(this.#tileIn(to), from, to, milliseconds);
    }
    for (const cell of merged) {
      const transform = ["scale(0)", "scale(1)", "scale(1.16)", "scale(1)"];
      const keyframes = { transform, offset: [0, 0.001, 0.4, 1] };
      this.#appear(cell, keyframes, milliseconds, milliseconds * 1.2);
    }
  }

  /**
   * Adds a tile, which grows once any slide under way has ended.
   * @param {number} cell
   * @param {number} exponent
   * @param {number} [milliseconds]
   */
  spawn(cell, exponent, milliseconds = POP_MILLISECONDS) {
    this.#place(cell, exponent);
    if (reducedMotion.matches || milliseconds <= 0) return;
    const delay = Math.max(0, this.#slideEnds - performance.now());
    this.#appear(cell, { transform: ["scale(0)", "scale(1)"] }, delay, milliseconds);
  }

  /**
   * @param {number} cell
   * @param {number} exponent
   */
  #place(cell, exponent) {
    if (this.#exponents[cell] === exponent) return;
    this.#exponents[cell] = exponent;
    this.#cells[cell].replaceChildren(...(exponent > 0 ? [makeTile(exponent)] : []));
  }

  /** @param {number} cell */
  #tileIn(cell) {
    return /** @type {Element} */ (this.#cells[cell].firstElementChild);
  }

  /**
   * @param {Element} tile
   * @param {number} from
   * @param {number} to
   * @param {number} duration
   */
  #animateSlide(tile, from, to, duration) {
    const across = (from % this.#columns) - (to % this.#columns);
    const down = Math.floor(from / this.#columns) - Math.floor(to / this.#columns);
    const start = `translate(${100 * PITCH * across}%, ${100 * PITCH * down}%)`;
    const animation = tile.animate(
      { transform: [start, "none"] },
      { duration, easing: "ease-out" },
    );
    this.#animations.push(animation);
    return animation;
  }

  /**
   * @param {number} exponent
   * @param {number} from
   * @param {number} to
   * @param {number} duration
   */
  #slideAndRemove(exponent, from, to, duration) {
    const tile = makeTile(exponent);
    tile.classList.add("leaving");
    tile.setAttribute("aria-hidden", "true");
    this.#cells[to].append(tile);
    this.#leaving.push(tile);
    this.#animateSlide(tile, from, to, duration).onfinish = () => tile.remove();
  }

  /**
   * @param {number} cell
   * @param {PropertyIndexedKeyframes} keyframes The first keyframe applies during the delay.
   * @param {number} delay
   * @param {number} duration
   */
  #appear(cell, keyframes, delay, duration) {
    /** @type {KeyframeAnimationOptions} */
    const timing = { delay, duration, easing: "ease-out", fill: "backwards" };
    this.#animations.push(this.#tileIn(cell).animate(keyframes, timing));
  }
}
