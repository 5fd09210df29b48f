// The slide in JavaScript against `core`'s: cells, points and motions, on every size.
// `crates/media/tests/media/slides.rs` makes the same boards, and checks the digests against
// `core`.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const RANDOM_BOARDS = 300;

const read = (path) => readFileSync(new URL(`../../crates/media/${path}`, import.meta.url), "utf8");
// Outside a package, Node would not treat the file as a module.
const load = (name) => import(`data:text/javascript,${encodeURIComponent(read(`web/${name}`))}`);
const { DIRECTIONS, cellsOf, slide } = await load("slide.js");
const { clock, counted, grouped } = await load("text.js");

function* randomBoards(rows, columns) {
  let state = 10 * rows + columns;
  for (let index = 0; index < RANDOM_BOARDS; index++) {
    yield Array.from({ length: rows * columns }, () => {
      state = (state * 48_271) % 2_147_483_647;
      return state % 4 === 0 ? 0 : (index % 22) + (state % 4);
    });
  }
}

function* everyLine(rows, columns) {
  const [length, step] = rows === 2 ? [columns, 1] : [rows, columns];
  const lines = Math.min(rows, columns) === 2 ? 4 ** length : 0;
  for (let line = 0; line < lines; line++) {
    const cells = new Array(rows * columns).fill(0);
    for (let place = 0; place < length; place++) cells[place * step] = (line >> (2 * place)) & 3;
    yield cells;
  }
}

function digest(rows, columns) {
  const bytes = [];
  for (const cells of [...randomBoards(rows, columns), ...everyLine(rows, columns)]) {
    for (let direction = 0; direction < 4; direction++) {
      const slid = slide(cells, columns, direction);
      if (!slid) {
        bytes.push(255);
        continue;
      }
      bytes.push(...slid.cells, ...[0, 8, 16, 24].map((shift) => (slid.points >>> shift) & 255));
      for (const { from, to, merges } of slid.motions) bytes.push(from, to, Number(merges));
    }
  }
  return createHash("sha256").update(Uint8Array.from(bytes)).digest("hex").slice(0, 16);
}

test("every size slides as in core", () => {
  const sides = [2, 3, 4, 5, 6, 7, 8];
  const lines = sides.flatMap((rows) =>
    sides.map((columns) => `${rows}x${columns} ${digest(rows, columns)}`),
  );
  assert.deepEqual(lines, read("tests/media/slides.txt").trim().split(/\r?\n/));
});

test("a tile merges once, nearest the wall first", () => {
  const cells = cellsOf([
    [2, 2, 2, 4],
    [0, 0, 0, 0],
  ]);
  const slid = slide(cells, 4, DIRECTIONS.indexOf("L"));
  assert.deepEqual([slid.cells, slid.points], [[2, 1, 2, 0, 0, 0, 0, 0], 4]);
  assert.equal(slide(cells, 4, DIRECTIONS.indexOf("U")), null);
});

test("numbers and times read as in the terminal", () => {
  assert.deepEqual([0, 999, 1000, 10_000_000].map(grouped), ["0", "999", "1,000", "10,000,000"]);
  assert.deepEqual([counted(1, "move"), counted(1404, "move")], ["1 move", "1,404 moves"]);
  assert.deepEqual([-5, 761_999, 3_723_000].map(clock), ["0:00", "12:41", "1:02:03"]);
});
