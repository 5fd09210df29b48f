// The score graph as a slider. A hidden range input makes it work with keys and screen readers.

import { byId } from "../dom.js";
import { grouped } from "../text.js";
import { bookmarkPins, milestonePins, reviewPins } from "./pins.js";

/** A press becomes a drag once the pointer has moved further than this across. */
const DRAG_THRESHOLD_PIXELS = 6;

export class Timeline {
  #graph = byId("graph");
  #playhead = byId("playhead");
  #unplayed = byId("unplayed");
  #scrubber = byId("scrubber", HTMLInputElement);
  #game;
  #marks;
  #playback;
  /** @type {import("./pins.js").Pin[]} */
  #pins = [];

  /**
   * @param {import("./game.js").Game} game
   * @param {import("./marks.js").Marks} marks
   * @param {import("./playback.js").Playback} playback
   */
  constructor(game, marks, playback) {
    this.#game = game;
    this.#marks = marks;
    this.#playback = playback;
    Object.assign(this.#scrubber, { min: game.from, max: game.to });
    this.#scrubber.addEventListener("input", () => playback.seek(this.#scrubber.valueAsNumber));
    this.#followPointer(byId("timeline"));
    new ResizeObserver(() => this.drawPins()).observe(this.#graph);
  }

  /** @param {number} at */
  show(at) {
    const progress = this.#game.progressAt(at);
    this.#playhead.style.transform = `translateX(${100 * progress}%)`;
    this.#unplayed.style.transform = `scaleX(${1 - progress})`;
    // The slider is not updated during playback, or a screen reader would announce every move.
    if (this.#playback.isPlaying) return;
    this.#scrubber.valueAsNumber = at;
    const place = `move ${grouped(at)} of ${grouped(this.#game.to)}`;
    this.#scrubber.setAttribute("aria-valuetext", place);
  }

  drawPins() {
    const game = this.#game;
    const width = this.#graph.clientWidth;
    const scale = (/** @type {number} */ at) => width * game.progressAt(at);
    const [first, last] = [game.from, game.to].map((at) => game.positionAt(at).score);
    const heightAt = (/** @type {number} */ at) =>
      (game.positionAt(at).score - first) / Math.max(1, last - first);
    const all = this.#marks.between(game.from, game.to);
    const ofKind = (/** @type {string} */ kind) => all.filter((mark) => mark.kind === kind);
    const lanes = {
      "milestone-pins": milestonePins(ofKind("milestone"), scale, width),
      "bookmark-pins": bookmarkPins(ofKind("bookmark"), scale),
      "review-pins": reviewPins(ofKind("review"), scale, heightAt),
    };
    for (const [id, pins] of Object.entries(lanes)) {
      byId(id).replaceChildren(...pins.map((pin) => pin.element));
    }
    this.#pins = Object.values(lanes).flat();
  }

  /**
   * A mouse seeks as soon as it is pressed. A finger may be starting to scroll the page, so it seeks
   * only once it drags across, or lifts.
   * @param {HTMLElement} element
   */
  #followPointer(element) {
    /** @type {PointerEvent | null} The press, until it becomes a drag. */
    let press = null;
    /** @type {EventTarget | null} */
    let pressed = null;
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      [press, pressed] = [event, event.target];
      if (event.pointerType === "mouse") this.#choose(pressed, event.clientX);
    });
    element.addEventListener("pointermove", (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      if (press) {
        const across = Math.abs(event.clientX - press.clientX);
        const down = event.pointerType === "mouse" ? 0 : Math.abs(event.clientY - press.clientY);
        if (across <= Math.max(DRAG_THRESHOLD_PIXELS, down)) return;
      }
      press = null;
      this.#seekTo(event.clientX);
    });
    element.addEventListener("pointerup", (event) => {
      if (press && event.pointerType !== "mouse") this.#choose(pressed, press.clientX);
      press = null;
    });
  }

  /**
   * Goes to a pin's next mark, or else to the move at `x`.
   * @param {EventTarget | null} target
   * @param {number} x
   */
  #choose(target, x) {
    const marks = this.#pins.find((pin) => pin.element === target)?.marks;
    if (!marks) return this.#seekTo(x);
    const current = marks.findIndex((mark) => mark.at === this.#playback.at);
    this.#playback.seek(marks[(current + 1) % marks.length].at);
  }

  /** @param {number} x */
  #seekTo(x) {
    const { left, width } = this.#graph.getBoundingClientRect();
    this.#playback.seek(this.#game.moveAt((x - left) / width));
  }
}
