// Puzzles: the costliest moves of one's own games, to try again.

import { BoardView } from "./board.js";
import { messageOf } from "./club-http.js";
import { byId, setText } from "./dom.js";
import { outlookTable } from "./outlooks.js";
import { directionOfKey, onPress, onSwipe } from "./play-input.js";
import { poll } from "./poll.js";
import { DIRECTIONS, DIRECTION_NAMES, boardText, cellsOf, slide } from "./slide.js";
import { grouped, localTime, sentence } from "./text.js";
import { drawVariations } from "./variations.js";

/** @typedef {{id: number, game: string, move: number, board: number[][], played: string}} Puzzle */

const TROUBLE = "The site has not answered. Trying again…";

/** @type {Puzzle | null} The puzzle that is waiting for its answer. */
let asked = null;

/** @param {string} letter */
const nameOf = (letter) => DIRECTION_NAMES[DIRECTIONS.indexOf(letter)];

/** @param {string} words */
function showNoPuzzle(words) {
  [byId("no-puzzle").hidden, byId("puzzle").hidden] = [false, true];
  setText(byId("state"), words);
}

async function loadNext() {
  showNoPuzzle("Looking through your games…");
  const { puzzle, next } = await poll("api/me/puzzles/next", {
    request: { method: "POST" },
    onProgress: ({ done, moves }) =>
      showNoPuzzle(`Reviewing one of your games: move ${grouped(done)} of ${grouped(moves)}…`),
    onTrouble: () => showNoPuzzle(TROUBLE),
  });
  if (puzzle) ask(puzzle);
  else if (next) showNoPuzzle(`That is all for now. The next puzzle is due on ${localTime(next)}.`);
  else showNoPuzzle("You have no puzzles. They are the moves that cost you most in your games.");
}

/** @param {Puzzle} puzzle */
function ask(puzzle) {
  const { board, game, move } = puzzle;
  const [cells, columns] = [cellsOf(board), board[0].length];
  asked = puzzle;
  [byId("no-puzzle").hidden, byId("puzzle").hidden] = [true, false];
  [byId("asking").hidden, byId("solution").hidden] = [false, true];
  Object.assign(byId("puzzle").dataset, { rows: board.length, columns });
  new BoardView(byId("board"), board.length, columns).show(cells);
  byId("task").className = "";
  setText(byId("task"), "You slipped here, in one of your games. Which move is best?");
  const query = new URLSearchParams({ board: boardText(cells, columns) });
  byId("try", HTMLAnchorElement).href = `practice?${query}`;
  byId("source", HTMLAnchorElement).href = `g/${game}#${move - 1}`;
  byId("area").focus({ preventScroll: true });
}

/** @param {number} direction */
async function answer(direction) {
  const puzzle = asked;
  if (!puzzle || !slide(cellsOf(puzzle.board), puzzle.board[0].length, direction)) return;
  asked = null;
  const task = byId("task");
  const letter = DIRECTIONS[direction];
  setText(task, `Checking ${nameOf(letter)}…`);
  const { right, due, position } = await poll(`api/me/puzzles/${puzzle.id}`, {
    request: { method: "POST", body: JSON.stringify({ direction: letter }) },
    onTrouble: () => setText(task, TROUBLE),
  });
  const best = `${nameOf(position.best)} is best`;
  const verdict = letter === position.best ? `yes, ${best}` : `good enough, though ${best}`;
  const later = right ? (due ? "" : " You have learned this one.") : " It will come back soon.";
  task.className = right ? "right" : "wrong";
  setText(task, sentence(right ? verdict : `not ${nameOf(letter)}: ${best}`) + later);
  byId("outlooks").replaceChildren(outlookTable(position, puzzle.played));
  const why = position.why?.text ?? "";
  setText(byId("why"), `In the game you moved ${nameOf(puzzle.played)}. ${why}`);
  drawVariations(byId("variations"), position.why);
  [byId("asking").hidden, byId("solution").hidden] = [true, false];
  byId("next").focus({ preventScroll: true });
}

/** @param {unknown} refusal */
const showRefusal = (refusal) => showNoPuzzle(sentence(messageOf(refusal)));
const move = (/** @type {number} */ direction) =>
  // The puzzle may have gone meanwhile. Any other refusal is met again by `loadNext`.
  void answer(direction).catch(loadNext).catch(showRefusal);

onSwipe(byId("puzzle"), move);
onPress(byId("pad"), move);
addEventListener("keydown", (event) => {
  const direction = asked ? directionOfKey(event) : undefined;
  if (direction === undefined) return;
  event.preventDefault();
  move(direction);
});
byId("next").addEventListener("click", ({ detail }) => {
  // The second half of a double click was meant for the arrow that stood here before.
  if (detail <= 1) loadNext().catch(showRefusal);
});
loadNext().catch(showRefusal);
