// How tiles slide and merge. It is tested against the `core` crate's slide, which is the reference.

/** The letters of directions 0 to 3. */
export const DIRECTIONS = "URDL";
export const DIRECTION_NAMES = ["up", "right", "down", "left"];

/** @typedef {{from: number, to: number, merges: boolean}} Motion Where one tile goes. */

/**
 * @typedef {object} Slid What a move does before its spawn.
 * @property {number[]} cells
 * @property {number} points The sum of the tiles that merges made.
 * @property {Motion[]} motions One for each tile, even if it stays.
 */

/**
 * @param {readonly number[]} cells Exponents by rows, with 0 for an empty cell.
 * @param {number} columns
 * @param {number} direction
 * @returns {Slid | null} Null if nothing moves.
 */
export function slide(cells, columns, direction) {
  const rows = cells.length / columns;
  // Each line is a row or a column, and starts at the wall that the tiles move towards.
  const [lines, length, origin, lineStep, placeStep] = [
    [columns, rows, 0, 1, columns],
    [rows, columns, columns - 1, columns, -1],
    [columns, rows, cells.length - columns, 1, -columns],
    [rows, columns, 0, columns, 1],
  ][direction];
  /** @type {Slid} */
  const slid = { cells: cells.map(() => 0), points: 0, motions: [] };
  for (let line = 0; line < lines; line++) {
    const wall = origin + line * lineStep;
    let filled = 0;
    // The last tile placed, or 0 once it has merged: a tile merges at most once.
    let mergeable = 0;
    for (let place = 0; place < length; place++) {
      const from = wall + place * placeStep;
      const exponent = cells[from];
      if (exponent === 0) continue;
      const merges = exponent === mergeable;
      if (!merges) filled++;
      const to = wall + (filled - 1) * placeStep;
      slid.cells[to] = merges ? exponent + 1 : exponent;
      if (merges) slid.points += 2 ** (exponent + 1);
      mergeable = merges ? 0 : exponent;
      slid.motions.push({ from, to, merges });
    }
  }
  return slid.motions.some(({ from, to }) => from !== to) ? slid : null;
}

/**
 * Converts a board from the JSON format's rows of tiles to a flat list of exponents.
 * @param {readonly (readonly number[])[]} rows Tile values, with 0 for an empty cell.
 */
export function cellsOf(rows) {
  return rows.flat().map((tile) => (tile === 0 ? 0 : Math.round(Math.log2(tile))));
}

/**
 * A board on one line, as `--board` takes it: `2 4/0 8`.
 * @param {readonly number[]} cells
 * @param {number} columns
 */
export function boardText(cells, columns) {
  const before = (/** @type {number} */ cell) => (cell % columns ? " " : cell ? "/" : "");
  return cells.map((exponent, cell) => before(cell) + (exponent && 2 ** exponent)).join("");
}

/** @type {(cells: readonly number[], columns: number) => boolean} */
export const hasMove = (cells, columns) =>
  [0, 1, 2, 3].some((direction) => slide(cells, columns, direction));
