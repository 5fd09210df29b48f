// Watching a game as it is played.

import { BoardView } from "./board.js";
import { byId, setText } from "./dom.js";
import { poll } from "./poll.js";
import { readSeal } from "./seal.js";
import { play, readLog, unpackTurn } from "./seen-game.js";
import { Diagnosis } from "./session-diagnosis.js";
import { DIRECTIONS, cellsOf, slide } from "./slide.js";
import { clock, grouped } from "./text.js";

/**
 * @typedef {object} Position
 * @property {"position"} type
 * @property {number} move
 * @property {number[][]} board
 * @property {number} score
 * @property {number} elapsed
 * @property {boolean} away
 * @property {string} [direction]
 * @property {{row: number, column: number, tile: number}} [spawn]
 *
 * @typedef {{type: "sealed", ending: string, score: number, page: string}} Sealed
 * @typedef {{type: "error", kind: string, message: string}} Refusal
 */

/** @type {Record<string, string>} */
const ENDINGS = {
  over: "Game over",
  resigned: "Resigned",
  target: "Target reached",
  closed: "The contest has closed",
  limit: "The move limit was reached",
  stopped: "The organiser stopped the game",
};
const LOST = "The connection was lost. Reconnecting…";
const FIRST_PAUSE = 500;
const MAX_PAUSE = 10_000;
/** The referee repeats a position every ten seconds, so a longer silence is a lost connection. */
const MAX_SILENCE = 14_000;
const MAX_SLIDE = 100;
const TICK = 250;

const page = /** @type {HTMLElement} */ (document.querySelector("main"));
const rows = Number(page.dataset.rows);
const columns = Number(page.dataset.columns);
/** Such as `30 seconds behind`. */
const { delay } = page.dataset;
const board = new BoardView(byId("board"), rows, columns);
const diagnosis = new Diagnosis(new URL("..", location.href));

/** @type {{move: number, cells: number[], elapsed: number, at: number} | null} */
let shown = null;
let hasEnded = false;
let pause = FIRST_PAUSE;
let disconnect = () => {};

/**
 * @param {"waiting" | "live" | "away" | "ended"} state
 * @param {string} words
 */
function showStatus(state, words) {
  page.dataset.state = state;
  setText(byId("state"), words);
}

/** @param {Position} position */
function showPosition({ move, board: tiles, score, elapsed, away, direction, spawn }) {
  const cells = cellsOf(tiles);
  const at = performance.now();
  const before = shown?.move === move - 1 ? shown : null;
  const slid = before && direction && slide(before.cells, columns, DIRECTIONS.indexOf(direction));
  if (slid && spawn) {
    // A quick player's tiles must arrive before the next move does.
    const milliseconds = Math.min(MAX_SLIDE, at - before.at);
    board.slide(slid, milliseconds);
    board.spawn(spawn.row * columns + spawn.column, Math.log2(spawn.tile), milliseconds);
  } else if (move !== shown?.move) {
    board.show(cells);
  }
  shown = { move, cells, elapsed, at };
  byId("score").textContent = grouped(score);
  byId("moves").textContent = grouped(move);
  byId("time").textContent = clock(elapsed);
  if (away) showStatus("away", "The player has left, and may come back. The clock runs on.");
  else showStatus("live", delay ? `Watching ${delay} the player` : "Live");
}

/** The player's clock runs between moves too. */
function tick() {
  if (!shown || !["live", "away"].includes(page.dataset.state ?? "")) return;
  setText(byId("time"), clock(shown.elapsed + performance.now() - shown.at));
}

/**
 * The last position that was seen may be an old one, or there may be none, so the end is drawn from
 * the sealed game.
 * @param {Sealed} sealed
 */
async function showEnd(sealed) {
  hasEnded = true;
  showStatus("waiting", "The game has ended…");
  const record = await poll(`..${sealed.page}.json`).catch(() => null);
  if (record) {
    const { opening: game, turns } = readLog(record);
    for (const turn of turns) play(game, unpackTurn(turn));
    if (shown?.move !== turns.length) board.show(game.cells);
    byId("moves").textContent = grouped(turns.length);
    byId("time").textContent = clock(readSeal(record.seal).elapsed);
  }
  byId("board").hidden = !record;
  byId("score").textContent = grouped(sealed.score);
  byId("sealed").setAttribute("href", `..${sealed.page}`);
  byId("sealed").hidden = false;
  showStatus("ended", ENDINGS[sealed.ending] ?? "The game has ended");
}

/** @param {Refusal} refusal */
function showRefusal({ kind, message }) {
  // Only a refusal for a limit is temporary.
  hasEnded = kind !== "limit";
  if (hasEnded) showStatus("ended", `This game cannot be watched: ${message}.`);
  else showStatus("waiting", `Reconnecting: ${message}.`);
}

function connect() {
  disconnect();
  if (["live", "away"].includes(page.dataset.state ?? "")) showStatus("waiting", "Connecting…");
  // A hidden tab frees its place on the server. A phone may drop the connection then anyway.
  if (hasEnded || document.hidden) return;
  const address = new URL(page.dataset.socket ?? "", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  let hasOpened = false;
  let wasRefused = false;
  let isCurrent = true;
  let retry = 0;
  let silence = 0;
  const expectMessage = () => {
    clearTimeout(silence);
    silence = window.setTimeout(() => {
      // Nothing is sent until a delay has passed, so until then a silence may mean nothing.
      if (!hasEnded && (shown || !delay)) showStatus("waiting", LOST);
      connect();
    }, MAX_SILENCE);
  };
  expectMessage();
  socket.onopen = () => {
    hasOpened = true;
    diagnosis.reset();
    if (!delay || shown) return;
    showStatus("waiting", `Watchers are ${delay} the player. The game will appear here.`);
  };
  socket.onmessage = (event) => {
    expectMessage();
    /** @type {Position | Sealed | Refusal} */
    const message = JSON.parse(event.data);
    wasRefused = message.type === "error";
    if (!wasRefused) pause = FIRST_PAUSE;
    if (message.type === "position") showPosition(message);
    else if (message.type === "sealed") void showEnd(message);
    else if (message.type === "error") showRefusal(message);
  };
  socket.onclose = async () => {
    clearTimeout(silence);
    if (hasEnded) return;
    // The page must not call the game live while it looks for the cause.
    if (!wasRefused && page.dataset.state !== "waiting") showStatus("waiting", LOST);
    const cause = hasOpened ? undefined : await diagnosis.explainFailure();
    if (!isCurrent) return;
    if (!wasRefused) showStatus("waiting", cause ? `Reconnecting: ${cause}.` : LOST);
    // The pause is random, so that the watchers do not all reconnect at once.
    retry = window.setTimeout(connect, pause * (0.5 + Math.random()));
    pause = Math.min(2 * pause, MAX_PAUSE);
  };
  disconnect = () => {
    isCurrent = false;
    clearTimeout(retry);
    clearTimeout(silence);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  };
}

showStatus("waiting", "Connecting…");
connect();
setInterval(tick, TICK);
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
