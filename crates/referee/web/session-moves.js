// Decides when to send each move, so that a stalled connection never causes a run of blind moves.
//
// A move that has been written to a socket cannot be taken back: it arrives whenever the connection
// recovers. So a move that is made early is held here until the one before it is answered, and is
// dropped if that answer is late. The terminal's `moves.rs` has the same rules.

import { isBlocked } from "./seen-game.js";

/** After this many milliseconds with no answer, the player is told of the stall. */
const STALL_TIME = 400;
/** However slow the connection, a move is held no longer than this. */
const MAX_HOLD = 1_500;
/** From this round trip up, waiting for each answer would slow a fast player down. */
const SLOW_ROUND_TRIP = 100;
/** On such a slow connection, this many moves may be unanswered at once. */
const MAX_UNANSWERED = 3;

/** @typedef {{direction: number, at: number}} Move */

export class MoveQueue {
  isStalled = false;
  /** @type {Move[]} The unanswered moves, oldest first, and when each was sent. */
  #sent = [];
  /** @type {Move[]} The moves that are not sent yet, and when each was made. */
  #held = [];
  /** When the wait for the next answer began. */
  #silentSince = 0;
  /**
   * The last two round trips. The shorter is used, so that one delay does not count as slowness.
   */
  #roundTrips = [0, 0];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #onStall;

  /** @param {() => void} onStall */
  constructor(onStall) {
    this.#onStall = onStall;
  }

  get unanswered() {
    return this.#sent.map(({ direction }) => direction);
  }

  get isEmpty() {
    return this.#sent.length + this.#held.length === 0;
  }

  /** @param {number} direction */
  push(direction) {
    this.#held.push({ direction, at: performance.now() });
  }

  /**
   * Takes the next move to send. Returns null if none may be sent now.
   * @param {import("./seen-game.js").Game} game The game after the last answered move.
   */
  nextToSend(game) {
    const [now, roundTrip] = [performance.now(), Math.min(...this.#roundTrips)];
    if (this.#sent.length === 0) {
      while (this.#held.length > 0 && isBlocked(game, this.#held[0].direction)) this.#held.shift();
    } else {
      // Until an answer is due, the player is moving ahead by choice, not because of a stall.
      const isDue = now >= this.#sent[0].at + roundTrip;
      if (roundTrip < SLOW_ROUND_TRIP || isDue || this.#sent.length >= MAX_UNANSWERED) return null;
    }
    const move = this.#held.shift();
    if (!move) return null;
    if (this.#sent.push({ ...move, at: now }) === 1) this.#awaitAnswer();
    return move.direction;
  }

  /**
   * Records the answer to the oldest sent move. Returns that move's direction, and how many held
   * moves were dropped because the answer was late.
   */
  answered() {
    const now = performance.now();
    const [{ direction, at }] = this.#sent;
    const holdLimit = Math.min(Math.max(2 * Math.min(...this.#roundTrips), STALL_TIME), MAX_HOLD);
    const isLate = now >= Math.min(this.#silentSince, this.#held[0]?.at ?? now) + holdLimit;
    // A longer wait was a stall, which says nothing about the connection's usual speed.
    if (now - at < MAX_HOLD) this.#roundTrips = [now - at, this.#roundTrips[0]];
    this.settle(1);
    return { direction, dropped: isLate ? this.dropHeld() : 0 };
  }

  /** @param {number} count How many of the oldest sent moves need no answer any more. */
  settle(count) {
    this.#sent.splice(0, count);
    this.#awaitAnswer();
  }

  /** Drops the moves that are not sent yet, and returns how many there were. */
  dropHeld() {
    return this.#held.splice(0).length;
  }

  clear() {
    this.dropHeld();
    this.settle(Infinity);
  }

  #awaitAnswer() {
    clearTimeout(this.#timer);
    this.isStalled = false;
    this.#silentSince = performance.now();
    if (this.#sent.length === 0) return;
    this.#timer = setTimeout(() => {
      this.isStalled = true;
      this.#onStall();
    }, STALL_TIME);
  }
}
