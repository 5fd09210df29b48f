// Trying again after a failure, with pauses that grow.

const FIRST_PAUSE = 200;
const LONGEST_PAUSE = 4_000;

export class Retry {
  #isWanted;
  #failures = 0;
  /** @type {(() => void) | null} */
  #action = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {() => boolean} isWanted If it is not when a pause ends, the action waits for `now`. */
  constructor(isWanted) {
    this.#isWanted = isWanted;
  }

  /** @param {() => void} action */
  later(action) {
    const longest = Math.min(FIRST_PAUSE * 2 ** this.#failures++, LONGEST_PAUSE);
    // Spread out, so that a restarted referee does not get everyone back in one instant.
    const pause = longest * (1 - Math.random() / 2);
    this.#action = action;
    this.#timer = setTimeout(() => this.#isWanted() && this.now(), pause);
  }

  /** Carries out the action that waits, if there is one. */
  now() {
    const action = this.#action;
    this.cancel();
    action?.();
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#action = null;
  }

  /** Makes the next pause short again. */
  succeeded() {
    this.#failures = 0;
  }
}
