// Deciding when a move is sent, so that a stalled connection never makes a run of blind moves.
//
// A move that has been written to a socket cannot be taken back: it arrives whenever the connection
// wakes. So a move that is made ahead is held here until the one before it is answered, and is
// dropped if that answer is late. The terminal's `moves.rs` has the same rules.

import { isBlocked } from "./witness-game.js";

/** After this many milliseconds with no answer, the player is told. */
const STALL = 400;
/** However slow the connection, a move is held no longer than this. */
const LONGEST_HOLD = 1_500;
/** From this round trip up, waiting for each answer would slow a fast player down. */
const SLOW_ROUND_TRIP = 100;
/** Moves that may be on their way at once on such a connection. */
const MOST_UNANSWERED = 3;

/** @typedef {{direction: number, at: number}} Move */

export class MoveQueue {
  isStalled = false;
  /** @type {Move[]} Unanswered moves, the oldest first, and when each was sent. */
  #sent = [];
  /** @type {Move[]} The moves that follow those, and when each was made. */
  #held = [];
  /** Since when an answer has been awaited, with none coming. */
  #silentSince = 0;
  /** The latest two. The lesser counts, so that one delay does not make the connection slow. */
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
   * The next move to send, if one may go now.
   * @param {import("./witness-game.js").Game} game As far as the referee has dealt it.
   */
  nextToSend(game) {
    const [now, usual] = [performance.now(), Math.min(...this.#roundTrips)];
    if (this.#sent.length === 0) {
      while (this.#held.length > 0 && isBlocked(game, this.#held[0].direction)) this.#held.shift();
    } else {
      // Until an answer is due, the player is going ahead by choice, and not for a stall.
      const isDue = now >= this.#sent[0].at + usual;
      if (usual < SLOW_ROUND_TRIP || isDue || this.#sent.length >= MOST_UNANSWERED) return null;
    }
    const move = this.#held.shift();
    if (!move) return null;
    if (this.#sent.push({ ...move, at: now }) === 1) this.#awaitAnswer();
    return move.direction;
  }

  /** Takes the answer to the oldest move. Gives that move, and how many it came too late for. */
  answered() {
    const now = performance.now();
    const [{ direction, at }] = this.#sent;
    const patience = Math.min(Math.max(2 * Math.min(...this.#roundTrips), STALL), LONGEST_HOLD);
    const isLate = now >= Math.min(this.#silentSince, this.#held[0]?.at ?? now) + patience;
    // Anything longer was a stall, and says nothing of the connection's speed.
    if (now - at < LONGEST_HOLD) this.#roundTrips = [now - at, this.#roundTrips[0]];
    this.settle(1);
    return { direction, dropped: isLate ? this.dropHeld() : 0 };
  }

  /** @param {number} count How many of the oldest sent moves need no answer any more. */
  settle(count) {
    this.#sent.splice(0, count);
    this.#awaitAnswer();
  }

  /** Gives how many there were. */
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
    }, STALL);
  }
}
