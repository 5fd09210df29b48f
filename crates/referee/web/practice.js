// Practice: an unranked game from any board, with undo and the engine's hints.

import { BoardView } from "./board.js";
import { messageOf } from "./club-http.js";
import { byId, setText } from "./dom.js";
import { outlookBoxes, outlookTable } from "./outlooks.js";
import { directionOfKey, nameOfKey, onPress, onSwipe } from "./play-input.js";
import { poll } from "./poll.js";
import { edit } from "./practice-editor.js";
import { PracticeGame } from "./practice-game.js";
import { ROOT } from "./root.js";
import { boardText, cellsOf } from "./slide.js";
import { grouped } from "./text.js";

/** A hint is asked for once the board has been still for this many milliseconds. */
const SETTLING_MILLISECONDS = 100;

const page = byId("practice");
const [rows, columns] = [Number(page.dataset.rows), Number(page.dataset.columns)];
const setUp = page.dataset.board ? cellsOf(JSON.parse(page.dataset.board)) : undefined;
const board = new BoardView(byId("board"), rows, columns);
/** The tab keeps its latest game, so that a reload or a look at another page loses nothing. */
const STORAGE_KEY = `replay2048 ${ROOT.pathname} practice`;
const origin = page.dataset.board ?? `${rows}x${columns}`;

let game = storedGame() ?? PracticeGame.start(rows, columns, setUp);
let wantsHints = false;
let hintTimer = 0;
const isEditing = () => !byId("editor").hidden;

function storedGame() {
  // A link to a board leads to that board, and not to what became of it last time.
  const [navigation] = performance.getEntriesByType("navigation");
  const isNew = navigation instanceof PerformanceNavigationTiming && navigation.type === "navigate";
  if (setUp && isNew) return null;
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    return stored?.origin === origin ? new PracticeGame(columns, stored.positions) : null;
  } catch {
    return null;
  }
}

function storeGame() {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ origin, positions: game.positions }));
  } catch {
    // The game then lasts only as long as the page.
  }
}

/** Draws all but the board, which may be sliding. */
function draw() {
  const { position, moves, isOver } = game;
  setText(byId("score"), grouped(position.score));
  setText(byId("moves"), grouped(moves));
  setText(byId("state"), isOver ? "No move is left. Undo, or start again." : "");
  byId("undo").setAttribute("aria-disabled", String(moves === 0));
  byId("hint").setAttribute("aria-pressed", String(wantsHints));
  byId("glance").hidden = !wantsHints;
  page.classList.toggle("hinting", wantsHints);
  byId("glance").replaceChildren(...outlookBoxes(null));
  byId("outlooks").replaceChildren();
  clearTimeout(hintTimer);
  if (wantsHints && !isOver) hintTimer = window.setTimeout(showHint, SETTLING_MILLISECONDS);
}

async function showHint() {
  const { position } = game;
  const query = new URLSearchParams({ board: boardText(position.cells, columns) });
  const say = (/** @type {string} */ words) => setText(byId("state"), words);
  const assessment = await poll(new URL(`api/positions?${query}`, ROOT), {
    isWanted: () => wantsHints && game.position === position,
    onProgress: () => say("Working out perfect play for this size, just once…"),
    onTrouble: () => say("The site has not answered. Trying again…"),
  }).catch((refusal) => say(`There is no hint: ${messageOf(refusal)}.`));
  if (!assessment) return;
  say("");
  byId("glance").replaceChildren(...outlookBoxes(assessment));
  byId("outlooks").replaceChildren(outlookTable(assessment));
}

function redraw() {
  board.show(game.position.cells);
  draw();
}

/** @param {number} direction */
function move(direction) {
  const made = !isEditing() && game.play(direction);
  if (!made) return;
  board.slide(made.slid);
  board.spawn(made.added.cell, made.added.exponent);
  draw();
}

/** @param {boolean} isOn */
function showEditor(isOn) {
  byId("editor").hidden = !isOn;
  byId("tools").hidden = isOn;
  byId(isOn ? "edited" : "edit").focus({ preventScroll: true });
  if (isOn) edit(board, game.position.cells, columns, () => showEditor(false));
  else redraw();
}

byId("undo").addEventListener("click", () => {
  game.undo();
  redraw();
});
byId("hint").addEventListener("click", () => {
  wantsHints = !wantsHints;
  draw();
});
byId("edit").addEventListener("click", () => showEditor(true));
byId("restart").addEventListener("click", () => {
  const isWorthKeeping = !setUp && game.moves > 0 && !game.isOver;
  if (isWorthKeeping && !confirm("Give up this game, and start a new one?")) return;
  if (isEditing()) byId("unedited").click();
  game = PracticeGame.start(rows, columns, setUp);
  redraw();
});
onSwipe(page, move);
onPress(byId("pad"), move);
addEventListener("keydown", (event) => {
  if (isEditing()) return;
  const [direction, button] = [directionOfKey(event), { u: "undo", i: "hint" }[nameOfKey(event)]];
  if (button) byId(button).click();
  if (direction === undefined) return;
  event.preventDefault();
  move(direction);
});
addEventListener("pagehide", storeGame);
document.addEventListener("visibilitychange", storeGame);
redraw();
