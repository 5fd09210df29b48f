// The words under the board, and what a screen reader hears of them.

import { byId, make, setText } from "../dom.js";
import { DIRECTION_NAMES } from "../slide.js";
import { grouped } from "../text.js";

/** @typedef {import("./marks.js").Mark} Mark */

/** Speech waits this many milliseconds, so that a held key is not announced move by move. */
const SPEECH_DELAY = 250;

/** @param {readonly Mark[]} marks */
function readingMilliseconds(marks) {
  const letters = marks.reduce((sum, mark) => sum + mark.text.length, 0);
  return Math.min(1500 + 50 * letters, 10_000);
}

/** @param {Mark} mark */
function paragraphOf({ kind, title, text, grade = "" }) {
  const attributes = { class: kind, "data-grade": grade };
  return make("p", attributes, make("strong", {}, title), " ", make("bdi", {}, text));
}

export class Caption {
  #element = byId("caption");
  #more = byId("more");
  #spoken = byId("spoken");
  #outcome = byId("outcome").textContent ?? "";
  #note = document.getElementById("note")?.textContent;
  #game;
  #marks;
  /** @type {Mark[]} */
  #shown = [];
  #shownUntil = 0;
  /**
   * @type {Mark | undefined} A mark that playback has passed. It is shown once the reader has had
   *   time for the current one.
   */
  #waiting;
  #speechTimer = 0;
  #status = "";

  /**
   * @param {import("./game.js").Game} game
   * @param {import("./marks.js").Marks} marks
   */
  constructor(game, marks) {
    this.#game = game;
    this.#marks = marks;
    this.#more.addEventListener("click", () => this.#expand(!this.#isExpanded));
    new ResizeObserver(() => requestAnimationFrame(() => this.#offerMore())).observe(this.#element);
  }

  get #isExpanded() {
    return this.#more.getAttribute("aria-expanded") === "true";
  }

  /** @param {boolean} isExpanded An expanded caption is as tall as its text, until it is closed. */
  #expand(isExpanded) {
    const stage = byId("stage");
    // The board keeps its size, and the stage grows.
    stage.style.setProperty("--board-height", `${byId("table").offsetHeight}px`);
    stage.classList.toggle("expanded", isExpanded);
    this.#more.setAttribute("aria-expanded", String(isExpanded));
    setText(this.#more, isExpanded ? "Less" : "More");
    this.#offerMore();
  }

  #offerMore() {
    if (this.#isExpanded) return;
    // The button takes room from the text, so the text is measured without it.
    this.#more.hidden = true;
    this.#more.hidden = this.#element.scrollHeight <= this.#element.clientHeight + 1;
  }

  /**
   * @param {import("./playback.js").Change} change
   * @param {boolean} isPlaying
   */
  show({ position: { at, score }, previous, isSeek }, isPlaying) {
    const before = this.#shown;
    const here = this.#marks.between(at);
    if (isSeek || (!isPlaying && here.length > 0)) this.#choose(here);
    else if (at > previous) this.#showPassed(this.#marks.between(previous + 1, at), !isPlaying);

    const isEnd = at === this.#game.to;
    const paragraphs = [
      ...(isEnd ? [make("p", { class: "outcome" }, this.#outcome)] : []),
      ...this.#shown.map(paragraphOf),
    ];
    const said = paragraphs.map((paragraph) => paragraph.textContent);
    if (this.#note && this.#shown.length === 0) paragraphs.push(make("p", {}, this.#note));
    if (paragraphs.length === 0) {
      const isStart = at === this.#game.from;
      paragraphs.push(isStart ? this.#summary() : make("p", { class: "aside" }, this.#place(at)));
    }
    this.#draw(paragraphs);

    if (!isPlaying)
      this.#announce([`${this.#place(at)}. Score ${grouped(score)}.`, ...said].join(" "));
    else if (this.#shown !== before) this.#announce(said.join(" "));
  }

  /**
   * Adds a message, until the position changes.
   * @param {string} text
   */
  notify(text) {
    const others = this.#element.querySelectorAll("p:not(.notice, .status)");
    this.#draw([make("p", { class: "notice" }, text), ...others]);
    this.#announce(text);
  }

  /**
   * Says what the page is waiting for, at every position.
   * @param {string} text It is empty once the wait is over.
   */
  setStatus(text) {
    this.#status = text;
    this.#draw([...this.#element.querySelectorAll("p:not(.status)")]);
  }

  /** The score box shows 0 at the start, so the final score stands out here. */
  #summary() {
    const { summary = "", points = "" } = this.#element.dataset;
    return make("p", { class: "summary" }, make("b", {}, points), summary.slice(points.length));
  }

  /** @param {Mark[]} marks */
  #choose(marks) {
    this.#shown = marks;
    this.#shownUntil = marks.length > 0 ? performance.now() + readingMilliseconds(marks) : 0;
    this.#waiting = undefined;
  }

  /**
   * Shows a mark that playback has just passed. A caption stays until there is a newer one, and a
   * bookmark takes priority over milestones and review marks.
   * @param {Mark[]} passed
   * @param {boolean} isLast
   */
  #showPassed(passed, isLast) {
    const isNote = (/** @type {Mark} */ mark) => mark.kind === "bookmark";
    const candidates = this.#waiting ? [this.#waiting, ...passed] : passed;
    const next = candidates.findLast(isNote) ?? candidates.at(-1);
    if (!next) return;
    const outranks = isNote(next) && !this.#shown.some(isNote);
    if (outranks || isLast || performance.now() >= this.#shownUntil) this.#choose([next]);
    else this.#waiting = next;
  }

  /** @param {number} at */
  #place(at) {
    const game = this.#game;
    const direction = at > game.from ? `: ${DIRECTION_NAMES[game.directionAt(at - 1)]}` : "";
    return `Move ${grouped(at)} of ${grouped(game.to)}${direction}`;
  }

  /** @param {Element[]} lines */
  #draw(lines) {
    const status = this.#status ? [make("p", { class: "status" }, this.#status)] : [];
    const paragraphs = [...status, ...lines];
    // An unchanged caption is not redrawn, so that a long note keeps its scrolling and selection.
    const drawn = this.#element.children;
    const isSame = paragraphs.every((paragraph, index) =>
      paragraph.isEqualNode(drawn[index] ?? null),
    );
    if (isSame && drawn.length === paragraphs.length) return;
    const mayBeScrolled = this.#element.querySelector("p:not(.aside)") !== null;
    this.#element.replaceChildren(...paragraphs);
    if (mayBeScrolled) this.#element.scrollTop = 0;
    // Measuring lays the page out, which is too slow to do for the bare number of each move.
    if (mayBeScrolled || !paragraphs[0].matches(".aside")) this.#offerMore();
  }

  /** @param {string} text */
  #announce(text) {
    clearTimeout(this.#speechTimer);
    this.#speechTimer = setTimeout(() => setText(this.#spoken, text), SPEECH_DELAY);
  }
}
