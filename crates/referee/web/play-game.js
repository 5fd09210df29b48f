// The game on the screen: its board, figures and status line.

import { BoardView } from "./board.js";
import { byId, setText } from "./dom.js";
import { attemptOf, interruptionInWords, noticesInWords } from "./play-words.js";
import { DIRECTION_NAMES, slide } from "./slide.js";
import { clock, grouped } from "./text.js";
import { timeLeft } from "./times.js";
import { dimensions } from "./seen-game.js";

/**
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./seen-game.js").Game} Game
 */

const WINNING_EXPONENT = 11;
const HOW_TO_MOVE = matchMedia("(pointer: coarse)").matches
  ? "Swipe to move the tiles."
  : "Swipe, or use the arrow keys, WASD or HJKL.";

/** @param {string} size */
function makeBoard(size) {
  const { rows, columns } = dimensions(size);
  return new BoardView(byId("game-board"), rows, columns);
}

export class GameView {
  #contest;
  #board;
  #size;
  /** @type {number[] | null} The last board that the referee dealt. */
  #cells = null;
  /** Whether the tiles on the screen have already slid, and are waiting for the new tile. */
  #isAhead = false;
  #best = Number(byId("play").dataset.best);

  /** @param {import("./session-contest.js").Contest} contest */
  constructor(contest) {
    this.#contest = contest;
    this.#size = contest.size;
    this.#board = makeBoard(contest.size);
    setText(byId("game-help"), HOW_TO_MOVE);
  }

  /** @param {Session} session */
  draw(session) {
    const { seenAttempt, moves, stage, isResigning } = session;
    if (!seenAttempt?.seen) return;
    this.#drawGame(seenAttempt.heading, seenAttempt.seen, moves.unanswered[0]);
    const status = byId("game-status");
    setText(status, statusOf(session, this.#contest.isFront));
    const isStalled = session.interruption !== null || moves.isStalled;
    status.classList.toggle("warning", isStalled);
    byId("game-board").classList.toggle("stalled", isStalled);
    const isNew = this.#contest.isFront && seenAttempt.seen.turns.length === 0;
    byId("resign", HTMLButtonElement).disabled = stage !== "playing" || isResigning || isNew;
    this.tick(session);
  }

  /** @param {import("./session-receipt.js").Receipt} receipt */
  drawEnded({ witness: seenAttempt, checked }) {
    const game = checked?.game ?? seenAttempt.seen;
    byId("game-board").classList.remove("stalled");
    if (game) this.#drawGame(seenAttempt.heading, game);
    for (const id of ["game-area", "game-figures"]) byId(id).hidden = !game;
    setText(byId("game-clock"), checked ? clock(checked.elapsed) : "–");
  }

  /** @param {Session} session */
  tick({ stage, began, windowCloses }) {
    if (stage === "playing") setText(byId("game-clock"), clock(Date.now() - began));
    const { target } = this.#contest;
    const ends = [this.#contest.closes, windowCloses];
    const closes = Math.min(...ends.map((end) => end || Infinity));
    const terms = [
      target && `Race to ${target}`,
      closes < Infinity && `Closes in ${timeLeft(closes - this.#contest.now())}`,
    ];
    setText(byId("game-terms"), terms.filter(Boolean).join(" · "));
  }

  /**
   * @param {import("./seen-game.js").Turn} turn
   * @param {Game} game After the turn.
   */
  dealt({ direction, cell, exponent }, game) {
    if (!this.#isAhead) return;
    this.#board.spawn(cell, exponent);
    this.#isAhead = false;
    this.#cells = game.cells;
    const place = `row ${Math.floor(cell / game.columns) + 1}, column ${(cell % game.columns) + 1}`;
    const words = `Moved ${DIRECTION_NAMES[direction]}. New ${2 ** exponent} in ${place}.`;
    setText(byId("game-spoken"), `${words} Score ${game.score}.`);
  }

  /**
   * @param {import("./session-connection.js").AttemptInfo} info
   * @param {Game} game
   * @param {number} [next] The direction of a move that is sent but not yet answered.
   */
  #drawGame(info, game, next) {
    if (info.size !== this.#size) {
      this.#size = info.size;
      this.#board = makeBoard(info.size);
    }
    for (const id of ["game-area", "game-figures"]) byId(id).hidden = false;
    if (this.#contest.isFront) {
      this.#best = Math.max(this.#best, game.score);
      setText(byId("game-best"), grouped(this.#best));
    } else {
      setText(byId("game-player"), info.player);
      setText(byId("game-attempt"), attemptOf(info));
    }
    setText(byId("game-score"), grouped(game.score));
    setText(byId("game-moves"), grouped(game.turns.length));

    if (game.cells !== this.#cells || (this.#isAhead && next === undefined)) {
      this.#board.show(game.cells);
      this.#cells = game.cells;
      this.#isAhead = false;
    }
    const slid = !this.#isAhead && next !== undefined && slide(game.cells, game.columns, next);
    if (slid) {
      this.#board.slide(slid);
      this.#isAhead = true;
    }
  }
}

/**
 * @param {Session} session
 * @param {boolean} isFront The front page shows no clock, and simply carries on where it was.
 */
function statusOf({ stage, seenAttempt, interruption, moves, isResigning, notices: all }, isFront) {
  const notices = all.filter(({ kind }) => !isFront || kind !== "resumed");
  if (interruption) return interruptionInWords(interruption);
  if (moves.isStalled) return "Waiting for the referee…";
  if (stage === "checking") return "Checking the game…";
  if (isResigning) return "Resigning…";
  if (notices.length > 0) return noticesInWords(notices);
  if (isFront && seenAttempt?.seen?.turns.length === 0) return HOW_TO_MOVE;
  const best = Math.max(...(seenAttempt?.seen?.cells ?? []));
  return best >= WINNING_EXPONENT ? `You have made ${2 ** best}!` : "";
}
