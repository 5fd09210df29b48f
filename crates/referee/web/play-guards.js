// Guards against two slips of a fast thumb: going Back in mid-game, and tapping a button that has
// just appeared where the board's controls were.

import { isWithin } from "./play-input.js";

/** A press is taken as meant for the board if it comes this soon after the last one. */
const SETTLING_MILLISECONDS = 800;
/** Whoever is still tapping after this long means the button. */
const MAX_SETTLING_MILLISECONDS = 2400;

/** An extra history entry, so that the first Back in a game only warns. */
export class BackGuard {
  #wasOnGuard = isOnGuard();

  /** @param {() => boolean} warn Warns if a game is on the screen, and returns whether it did. */
  constructor(warn) {
    addEventListener("popstate", (event) => {
      // Following a link within the page also fires this, but gives an entry with no state.
      const hasLeftGuard = this.#wasOnGuard && event.state && !event.state.isGuard;
      this.#wasOnGuard = isOnGuard();
      // With no game to guard, the reader must not have to go back twice.
      if (hasLeftGuard && !warn()) history.back();
    });
  }

  /** Call it at the start, and on each move. Browsers skip an entry that was added without a key press or a touch. */
  arm() {
    if (isOnGuard()) return;
    history.pushState({ ...history.state, isGuard: true }, "");
    this.#wasOnGuard = true;
  }
}

const isOnGuard = () => Boolean(history.state?.isGuard);

/** Drops clicks on the result until whoever was playing by touch, or with a mouse, has paused. */
export class TapGuard {
  #isPlayingByPointer = false;
  #shownAt = 0;
  #quietFrom = 0;
  #isStray = false;

  /** @param {HTMLElement} game */
  constructor(game) {
    addEventListener("keydown", () => (this.#isPlayingByPointer = false));
    const notePress = (/** @type {PointerEvent} */ event) => {
      this.#isPlayingByPointer = isWithin(event, "#game") && !isWithin(event, "#resign");
      this.#isStray = Date.now() < this.#quietFrom;
      if (!this.#isStray) return;
      const latest = this.#shownAt + MAX_SETTLING_MILLISECONDS;
      this.#quietFrom = Math.min(Date.now() + SETTLING_MILLISECONDS, latest);
    };
    addEventListener("pointerdown", notePress, { capture: true });
    const dropStray = (/** @type {MouseEvent} */ event) => {
      if (!this.#isStray || event.detail === 0) return;
      event.preventDefault();
      event.stopPropagation();
    };
    game.addEventListener("click", dropStray, { capture: true });
  }

  resultShown() {
    this.#shownAt = Date.now();
    this.#quietFrom = this.#isPlayingByPointer ? Date.now() + SETTLING_MILLISECONDS : 0;
    // A finger that is down already must not press what appears under it.
    this.#isStray = this.#isPlayingByPointer;
  }
}
