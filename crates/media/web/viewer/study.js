// The engine's view of the position on the screen, and the ways from one marked move to another.

import { byId, make, setText } from "../dom.js";
import { outlookBoxes, outlookTable } from "../outlooks.js";
import { poll } from "../poll.js";
import { DIRECTIONS, boardText, hasMove } from "../slide.js";
import { grouped } from "../text.js";
import { drawVariations } from "../variations.js";

/**
 * @typedef {import("./marks.js").Mark} Mark
 * @typedef {import("../outlooks.js").Assessment & {why?: import("../variations.js").Explanation}} View
 */

/** The site is asked about a position only once it has been on the screen for this long. */
const SETTLING_MILLISECONDS = 120;

export class Study {
  #game;
  #playback;
  #positionsLink = byId("study").dataset.positions;
  /** @type {readonly Mark[]} */
  #marks = [];
  /** @type {Map<number, View>} The site's answers, by position. */
  #views = new Map();
  /** @type {import("./game.js").Position | null} The position that is drawn, unless it is playing. */
  #position = null;
  #timer = 0;

  /**
   * @param {import("./game.js").Game} game
   * @param {import("./playback.js").Playback} playback
   */
  constructor(game, playback) {
    this.#game = game;
    this.#playback = playback;
    byId("previous-mark").addEventListener("click", () => this.goBack());
    byId("next-mark").addEventListener("click", () => this.goOn());
    byId("worst").addEventListener("click", () => {
      this.goToWorst();
      byId("stage").scrollIntoView({ block: "nearest" });
    });
  }

  goBack() {
    this.#goTo(this.#marks.findLast(({ at }) => at < this.#playback.at));
  }

  goOn() {
    this.#goTo(this.#marks.find(({ at }) => at > this.#playback.at));
  }

  goToWorst() {
    const loss = (/** @type {Mark} */ mark) => mark.move?.share_lost ?? 0;
    this.#goTo([...this.#marks].sort((one, other) => loss(other) - loss(one))[0]);
  }

  /** @param {Mark | undefined} mark */
  #goTo(mark) {
    if (mark) this.#playback.seek(mark.at);
  }

  /** @param {readonly Mark[]} marks All of the review's marks so far, in order. */
  setMarks(marks) {
    this.#marks = marks;
    byId("worst").hidden = marks.length === 0;
    this.#drawButtons();
  }

  /** @param {import("./game.js").Position} position */
  show(position) {
    const isPlaying = this.#playback.isPlaying;
    if (isPlaying && !this.#position) return;
    clearTimeout(this.#timer);
    this.#position = isPlaying ? null : position;
    this.#drawButtons();
    if (isPlaying) return this.#drawNothing("Pause to see what each direction is worth.");

    const { at, cells } = position;
    const isOver = !hasMove(cells, this.#game.columns);
    setText(byId("study-title"), isOver ? "The end" : `Before move ${grouped(at + 1)}`);
    const link = document.getElementById("try");
    const board = new URLSearchParams({ board: boardText(cells, this.#game.columns) });
    if (link instanceof HTMLAnchorElement) link.search = String(board);
    link?.toggleAttribute("hidden", isOver);
    if (isOver) return this.#drawNothing("No move is left.");

    const move = this.#marks.find((mark) => mark.at === at)?.move;
    const view = [this.#views.get(at), move].find((it) => it?.directions && (it.why || !move));
    if (view) return this.#draw(view, at);
    if (!this.#positionsLink) return this.#drawNothing("This page has figures for marked moves.");
    if (move?.directions) this.#draw(move, at);
    else this.#drawWaiting();
    if (move) board.set("played", move.played);
    this.#timer = window.setTimeout(() => this.#ask(position, board), SETTLING_MILLISECONDS);
  }

  /**
   * @param {import("./game.js").Position} position
   * @param {URLSearchParams} query
   */
  async #ask(position, query) {
    const isWanted = () => this.#position === position;
    try {
      const view = await poll(`${this.#positionsLink}?${query}`, {
        isWanted,
        onProgress: () => this.#drawNothing("Working out perfect play for this size, just once…"),
        onTrouble: () => this.#drawNothing("The site has not answered. Trying again…"),
      });
      if (!view) return;
      this.#views.set(position.at, view);
      this.#draw(view, position.at);
    } catch (refusal) {
      if (refusal instanceof Error) this.#drawNothing(`There are no figures: ${refusal.message}.`);
    }
  }

  #drawButtons() {
    const { at } = this.#playback;
    const has = (/** @type {(mark: Mark) => boolean} */ test) => this.#marks.some(test);
    byId("previous-mark").setAttribute("aria-disabled", String(!has((mark) => mark.at < at)));
    byId("next-mark").setAttribute("aria-disabled", String(!has((mark) => mark.at > at)));
  }

  /**
   * @param {View} view
   * @param {number} at
   */
  #draw(view, at) {
    const played = at < this.#game.to ? DIRECTIONS[this.#game.directionAt(at)] : undefined;
    byId("glance").replaceChildren(...outlookBoxes(view, played));
    byId("outlooks").replaceChildren(outlookTable(view, played));
    this.#explain(view.why);
  }

  /** The last table keeps its place, without its figures, so that the page does not jump. */
  #drawWaiting() {
    byId("glance").replaceChildren(...outlookBoxes(null));
    for (const row of byId("outlooks").querySelectorAll("tbody tr")) row.className = "";
    for (const cell of byId("outlooks").querySelectorAll("td, small")) cell.textContent = "";
    this.#explain(undefined);
  }

  /** @param {string} reason */
  #drawNothing(reason) {
    this.#drawWaiting();
    byId("outlooks").replaceChildren(make("p", { class: "aside" }, reason));
  }

  /** @param {View["why"]} why */
  #explain(why) {
    setText(byId("why"), why?.text ?? "");
    drawVariations(byId("variations"), why);
  }
}
