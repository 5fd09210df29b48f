// The game: what `data.rs` embedded, and the slide rule that turns it into positions.

/** @typedef {{at: number, cells: number[], score: number}} Position Cells are exponents. */
/** @typedef {{from: number, to: number, merges: boolean}} Motion */

const game = JSON.parse(document.getElementById("game").textContent);
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const count = (length, make) => Array.from({ length }, (_, index) => make(index));
const rows = count(game.rows, (row) => count(game.columns, (it) => row * game.columns + it));
const columns = count(game.columns, (column) => rows.map((row) => row[column]));
const reversed = (lines) => lines.map((line) => [...line].reverse());
/** For up, right, down and left: lines of cells, each running away from that wall. */
const LINES = [columns, reversed(rows), reversed(columns), rows];

function unpack(packed, at) {
  const index = 2 * (at - game.from);
  return DIGITS.indexOf(packed[index]) * 64 + DIGITS.indexOf(packed[index + 1]);
}

/** Milliseconds for which the position after `at` moves stands at speed 1. */
function pauseAt(at) {
  return game.pauses ? unpack(game.pauses, at) : game.untimedPause;
}

/**
 * @param {Position} before
 * @returns {{before: Position, after: Position, motions: Motion[], spawned: number}}
 */
function stepFrom(before) {
  const turn = unpack(game.turns, before.at);
  const cells = before.cells.map(() => 0);
  const motions = [];
  let merged = 0;
  for (const line of LINES[turn & 3]) {
    let filled = 0;
    let mergeable = 0;
    for (const from of line) {
      const exponent = before.cells[from];
      if (exponent === 0) continue;
      const merges = exponent === mergeable;
      const to = line[merges ? filled - 1 : filled++];
      cells[to] = merges ? exponent + 1 : exponent;
      merged += merges ? 2 ** cells[to] : 0;
      mergeable = merges ? 0 : exponent;
      motions.push({ from, to, merges });
    }
  }
  const spawned = turn >> 3;
  cells[spawned] = turn & 4 ? 2 : 1;
  const score = before.score + (game.scoresMoves ? 1 : merged);
  return { before, after: { at: before.at + 1, cells, score }, motions, spawned };
}

/** @returns {Position} */
function positionAt(at) {
  const index = Math.floor((at - game.from) / game.stride);
  let position = { at: game.from + index * game.stride, ...game.checkpoints[index] };
  while (position.at < at) position = stepFrom(position).after;
  return position;
}

