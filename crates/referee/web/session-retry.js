// Retries after a failure, with exponential backoff.

const FIRST_PAUSE = 200;
const MAX_PAUSE = 4_000;

export class Retry {
  #isWanted;
  #failures = 0;
  /** @type {(() => void) | null} */
  #action = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {() => boolean} isWanted If this is false when a pause ends, the action waits until
   *   `now` is called.
   */
  constructor(isWanted) {
    this.#isWanted = isWanted;
  }

  /** @param {() => void} action */
  later(action) {
    const longest = Math.min(FIRST_PAUSE * 2 ** this.#failures++, MAX_PAUSE);
    // The pause is random, so that the players of a restarted referee do not all return at once.
    const pause = longest * (1 - Math.random() / 2);
    this.#action = action;
    this.#timer = setTimeout(() => this.#isWanted() && this.now(), pause);
  }

  /** Runs the waiting action at once, if there is one. */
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
