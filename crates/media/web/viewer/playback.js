// The position that is shown, and the clock that moves it on.

const MAX_ANIMATION = 220;
const MIN_ANIMATION = 50;
/**
 * A frame counts for at most this many milliseconds, so a tab that was hidden resumes where it was.
 */
const MAX_TICK = 250;

/**
 * @typedef {object} Change
 * @property {import("./game.js").Position} position
 * @property {number} previous The move that was shown before.
 * @property {boolean} isSeek True if the reader asked for this position, false if playback reached
 *   it.
 * @property {{step: import("./game.js").Step, milliseconds: number}} [animation]
 */

export class Playback {
  #game;
  #position;
  #onChange;
  /** @type {number | null} The pending animation frame, while playing. */
  #frame = null;
  speed = 1;

  /**
   * @param {import("./game.js").Game} game
   * @param {(change: Change) => void} onChange Also called when play starts or stops.
   */
  constructor(game, onChange) {
    this.#game = game;
    this.#position = game.positionAt(game.from);
    this.#onChange = onChange;
  }

  get at() {
    return this.#position.at;
  }

  get isPlaying() {
    return this.#frame !== null;
  }

  /**
   * Stops playback, and goes to the given move or the nearest one that exists.
   * @param {number} at
   */
  seek(at) {
    this.#stop();
    this.#show(this.#game.clamp(at), true);
  }

  toggle() {
    if (this.isPlaying) this.#stop();
    else this.#start();
    this.#show(this.at, false);
  }

  #stop() {
    if (this.#frame !== null) cancelAnimationFrame(this.#frame);
    this.#frame = null;
  }

  #start() {
    const game = this.#game;
    if (this.at === game.to) this.seek(game.from);
    /** @type {number | undefined} */
    let lastTick;
    let unspent = 0;
    const tick = (/** @type {number} */ now) => {
      unspent += Math.min(now - (lastTick ?? now), MAX_TICK) * this.speed;
      lastTick = now;
      let at = this.at;
      while (at < game.to && unspent >= game.pauseAt(at)) unspent -= game.pauseAt(at++);
      this.#frame = at < game.to ? requestAnimationFrame(tick) : null;
      if (at === game.to) this.#show(at, false);
      else if (at !== this.at) this.#show(at, false, game.pauseAt(at) / this.speed);
    };
    this.#frame = requestAnimationFrame(tick);
  }

  /**
   * @param {number} at
   * @param {boolean} isSeek
   * @param {number} shownFor For how many milliseconds the position will be shown.
   */
  #show(at, isSeek, shownFor = Infinity) {
    const previous = this.at;
    const isAnimated = at === previous + 1 && shownFor >= MIN_ANIMATION;
    const step = isAnimated ? this.#game.stepFrom(this.#position) : undefined;
    this.#position = step?.after ?? this.#game.positionAt(at, this.#position);
    const animation = step && { step, milliseconds: Math.min(shownFor, MAX_ANIMATION) };
    this.#onChange({ position: this.#position, previous, isSeek, animation });
  }
}
