// One player in one contest, across any number of connections. It knows nothing of the page.

import { Line } from "./session-line.js";
import { collect, mismatchOf } from "./session-receipt.js";
import { Retry } from "./session-retry.js";
import { randomHex } from "./sha256.js";
import { DIRECTIONS } from "./slide.js";
import { insist, isBlocked, wrongMove } from "./witness-game.js";
import { checkBlocked, checkVariant, deal, newWitness, resume, stillWaiting } from "./witness.js";

/**
 * @typedef {import("./session-line.js").Refusal} Refusal
 * @typedef {import("./witness.js").Witness} Witness
 * @typedef {"greeting" | "offered" | "starting" | "playing" | "checking" | "ended"} Stage
 * @typedef {"not_started" | "resumed" | "moves_lost" | "moves_unseen" | "moves_dropped"} NoticeKind
 * @typedef {{kind: NoticeKind, count: number}} Notice
 *
 * @typedef {object} Listener
 * @property {() => void} changed Any public field may be different.
 * @property {(turn: import("./witness-game.js").Turn) => void} dealt A move is on record.
 */

/** Moves that may be on their way at once. */
const MOST_UNANSWERED = 16;
/** Moves that are taken while the line is down. More would be played blind, at a stuck board. */
export const MOST_KEPT = 4;
/** Milliseconds that a move may wait before it is stored. */
const SAVING_TIME = 1_000;

export class Session {
  /** @type {Stage} A lost line leaves it as it is. */
  stage = "greeting";
  /** @type {import("./session-line.js").Offer | null} */
  offer = null;
  /** @type {Witness | null} */
  witness = null;
  /** When the attempt began, by our clock. */
  began = 0;
  /** @type {number[]} Moves that are not answered yet, the oldest first. */
  waiting = [];
  isResigning = false;
  /** @type {{cause?: string} | null} Set while we are trying again. */
  interruption = null;
  /** @type {Notice[]} What the player should know, until their next move. */
  notices = [];
  /** @type {Refusal | null} Why it ended, or why no attempt follows the receipt's. */
  refusal = null;
  /** @type {import("./session-receipt.js").Receipt | null} */
  receipt = null;

  #contest;
  #memory;
  #listener;
  /** @type {Line | null} */
  #line = null;
  /** Whether `hello` has been answered on this line. */
  #isSeated = false;
  /** How many of the waiting moves were sent on this line. */
  #sent = 0;
  #isResignationSent = false;
  /** Whether the last move ended the attempt. */
  #isOver = false;
  #isWatched = true;
  #retry = new Retry(() => this.#isWatched || this.waiting.length > 0);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #saving;

  /**
   * Connects. No attempt is used until `start`.
   * @param {import("./session-contest.js").Contest} contest
   * @param {import("./session-memory.js").Memory} memory
   * @param {{token: string | null, name: string | null}} player With no token, a new entrant.
   * @param {Listener} listener
   */
  constructor(contest, memory, { token, name }, listener) {
    this.#contest = contest;
    this.#memory = memory;
    this.#listener = listener;
    this.token = token;
    this.name = name;
    this.#connect();
  }

  /** Takes up the offer with a fresh nonce, so that the attempt counts. */
  start() {
    if (this.stage !== "offered") return;
    this.stage = "starting";
    this.notices = [];
    if (this.#line) this.#sendStart();
    else this.#connect();
    this.#listener.changed();
  }

  /** @param {number} direction */
  play(direction) {
    const game = this.witness?.seen;
    if (this.stage !== "playing" || !game || this.isResigning || this.#isOver) return;
    if (this.waiting.length === 0 && isBlocked(game, direction)) return;
    if (this.interruption && this.waiting.length >= MOST_KEPT) return;
    this.waiting.push(direction);
    this.notices = [];
    this.#sendWaiting();
    this.#listener.changed();
  }

  /** Ends the attempt under way, after the moves that wait. */
  resign() {
    if (this.stage !== "playing") return;
    this.isResigning = true;
    this.#sendWaiting();
    this.#listener.changed();
  }

  /**
   * A page out of sight does not reconnect, since its player may have gone on elsewhere. One that
   * comes back into sight, or online, does so at once.
   * @param {boolean} isWatched
   */
  setWatched(isWatched) {
    this.#isWatched = isWatched;
    this.#saveIfDue();
    if (!isWatched) return;
    this.#line?.probe();
    this.#retry.now();
  }

  /** Any attempt stays under way, and its clock runs. */
  leave() {
    this.#hangUp();
    this.stage = "ended";
    this.interruption = null;
  }

  #connect() {
    const who = this.token
      ? { token: this.token }
      : { player: this.name, join_key: this.#memory.joinKey() };
    this.#line = new Line(
      this.#contest.root,
      { type: "hello", version: 1, contest: this.#contest.name, ...who },
      (reply) => {
        try {
          this.#take(reply);
        } catch (error) {
          this.#distrust(mismatchOf(error), reply);
        }
        this.#listener.changed();
      },
      () => {
        this.#interrupt();
        this.#listener.changed();
      },
    );
  }

  #hangUp() {
    this.#line?.close();
    this.#line = null;
    this.#retry.cancel();
    this.#isSeated = this.#isResignationSent = false;
    this.#sent = 0;
    this.#saveIfDue();
  }

  /** @param {string} [cause] */
  #interrupt(cause) {
    this.#hangUp();
    // An offer can wait for `start`. Coming back unasked could take over a game begun elsewhere.
    if (this.stage === "offered") return;
    this.interruption = { cause };
    this.#retry.later(() => this.#connect());
  }

  #sendStart() {
    if (!this.offer) return;
    const nonce = randomHex();
    this.witness = newWitness(this.offer, nonce, true);
    this.#memory.keepAttempt(this.witness);
    this.#line?.send({ type: "start", nonce });
  }

  #sendWaiting() {
    if (!this.#isSeated || this.#isOver) return;
    while (this.#sent < Math.min(this.waiting.length, MOST_UNANSWERED)) {
      this.#line?.send({ type: "move", direction: DIRECTIONS[this.waiting[this.#sent++]] });
    }
    if (this.isResigning && this.waiting.length === 0 && !this.#isResignationSent) {
      this.#isResignationSent = true;
      this.#line?.send({ type: "resign" });
    }
  }

  #saveIfDue() {
    if (this.#saving && this.witness) this.#memory.keepAttempt(this.witness);
    clearTimeout(this.#saving);
    this.#saving = undefined;
  }

  /** @param {import("./session-line.js").Reply} reply */
  #take(reply) {
    const isGreeting = !this.#isSeated;
    const isPlaying = this.#isSeated && this.stage === "playing";
    if (reply.type === "error") this.#refused(reply);
    else if (reply.type === "offer" && isGreeting) this.#offered(reply);
    else if (reply.type === "game" && (isGreeting || this.stage === "starting"))
      this.#resumed(reply);
    else if (reply.type === "dealt" && this.#sent > 0) this.#answered(reply);
    else if (reply.type === "blocked" && this.#sent > 0) this.#answered(null);
    else if (reply.type === "sealed" && isPlaying) {
      this.#settle({ sealed: reply, isResigning: this.isResigning });
    } else insist(false, "it sent a message out of turn");
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    if (refusal.kind === "limit" && this.token) return this.#interrupt(refusal.message);
    this.refusal = refusal;
    if (refusal.kind === "bad_token" && this.token) this.#memory.forgetPlayer(this.token);
    if (["closed", "no_attempts"].includes(refusal.kind) && this.token) {
      this.witness ??= this.#memory.attempt(this.name);
      if (this.witness) return this.#settle({});
    }
    this.leave();
  }

  /** @param {import("./session-line.js").Heading & {token?: string}} heading */
  #sitDown(heading) {
    this.token ??= heading.token ?? null;
    this.name = heading.player;
    if (this.token) this.#memory.keepPlayer({ token: this.token, name: this.name });
    if (heading.token) this.#memory.forgetJoinKey();
    checkVariant(this.#contest, heading);
    this.#isSeated = true;
    this.interruption = null;

    this.witness ??= this.#memory.attempt(this.name);
    const ours = this.witness;
    const isPassedOver =
      ours?.seen === null &&
      ours.heading.commitment !== heading.commitment &&
      ours.heading.attempt >= heading.attempt;
    if (isPassedOver) {
      this.#memory.forgetAttempt(ours);
      this.witness = null;
      this.notices = [{ kind: "not_started", count: 0 }];
    }
  }

  /** @param {import("./session-line.js").Offer} offer */
  #offered(offer) {
    const isWanted =
      this.stage === "starting" && !this.witness && this.offer?.attempt === offer.attempt;
    this.#sitDown(offer);
    if (this.witness) return this.#settle({ current: offer.attempt });
    this.offer = offer;
    this.#retry.succeeded();
    if (isWanted) this.#sendStart();
    else this.stage = "offered";
  }

  /** @param {import("./session-line.js").GameSoFar} reply */
  #resumed(reply) {
    if (this.#isSeated) insist(reply.moves.length === 0, wrongMove(1));
    else {
      this.#sitDown(reply);
      const isLater = this.witness && this.witness.heading.attempt < reply.attempt;
      if (isLater) return this.#settle({ current: reply.attempt });
      if (this.stage !== "playing") this.notices = [{ kind: "resumed", count: 0 }];
    }
    this.witness ??= newWitness(reply, reply.nonce, false);
    const before = this.witness.seen;
    const game = resume(this.witness, reply);
    if (before) this.#reconcile(before, game);
    this.#memory.keepAttempt(this.witness);
    this.began = Date.now() - reply.elapsed;
    this.stage = "playing";
    this.#isOver = false;
    if (this.waiting.length === 0 && !this.isResigning) this.#retry.succeeded();
    this.#sendWaiting();
  }

  /**
   * Sees to it that no waiting move is made twice, or on a board that it was not meant for.
   * @param {import("./witness-game.js").Game} before
   * @param {import("./witness-game.js").Game} after
   */
  #reconcile(before, after) {
    const left = stillWaiting(this.waiting, before, after);
    if (!left) {
      const gain = after.turns.length - before.turns.length;
      this.notices = [{ kind: gain < 0 ? "moves_lost" : "moves_unseen", count: Math.abs(gain) }];
      const count = this.waiting.length;
      if (count > 0) this.notices.push({ kind: "moves_dropped", count });
    }
    this.waiting = left ?? [];
  }

  /** @param {import("./session-line.js").Dealt | null} dealt Null is `blocked`. */
  #answered(dealt) {
    if (!this.witness?.seen) return;
    const [sent] = this.waiting.splice(0, 1);
    this.#sent--;
    this.#retry.succeeded();
    if (dealt) {
      this.#listener.dealt(deal(this.witness, sent, dealt));
      this.#saving ??= setTimeout(() => this.#saveIfDue(), SAVING_TIME);
      this.#isOver = dealt.over;
      if (dealt.over) this.waiting = [];
    } else checkBlocked(this.witness.seen, sent);
    this.#sendWaiting();
  }

  /**
   * Ends the session with the receipt of an attempt that is over. The line is not kept, since it
   * would go on to refuse any moves that were sent past the end.
   * @param {import("./session-receipt.js").Sign} sign
   */
  async #settle(sign) {
    const witness = this.witness;
    if (!witness) return;
    this.#hangUp();
    this.stage = "checking";
    this.waiting = [];
    const receipt = await collect(this.#contest, witness, sign).catch(() => null);
    if (this.stage !== "checking") return;
    if (receipt) {
      this.#memory.forgetAttempt(witness);
      this.receipt = receipt;
      this.leave();
    } else {
      this.interruption = {};
      this.#retry.later(() => this.#settle(sign));
    }
    this.#listener.changed();
  }

  /**
   * @param {string} mismatch
   * @param {import("./session-line.js").Reply} reply
   */
  #distrust(mismatch, reply) {
    this.leave();
    if (this.witness) {
      const evidence = { ...reply, token: undefined };
      this.receipt = { witness: this.witness, mismatch, evidence };
    } else this.refusal = { type: "error", kind: "mismatch", message: mismatch };
  }
}
