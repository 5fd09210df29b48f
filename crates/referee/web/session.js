// One player in one contest, across any number of connections. It knows nothing of the page.

import { Diagnosis } from "./session-diagnosis.js";
import { causeOf, isRefusal } from "./session-http.js";
import { Line } from "./session-line.js";
import { MoveQueue } from "./session-moves.js";
import { collect, mismatchOf } from "./session-receipt.js";
import { Retry } from "./session-retry.js";
import { randomHex } from "./sha256.js";
import { DIRECTIONS } from "./slide.js";
import { insist, wrongMove } from "./witness-game.js";
import {
  WRONG_VARIANT,
  checkBlocked,
  deal,
  isSameVariant,
  newWitness,
  resume,
  stillWaiting,
} from "./witness.js";

/**
 * @typedef {import("./session-line.js").Refusal} Refusal
 * @typedef {import("./witness.js").Witness} Witness
 * @typedef {"greeting" | "offered" | "starting" | "playing" | "checking" | "ended"} Stage
 * @typedef {"not_started" | "resumed" | "terms_changed" | "joined_again"} News
 * @typedef {News | "moves_unseen" | "moves_unsent" | "moves_dropped"} NoticeKind
 * @typedef {{kind: NoticeKind, count?: number}} Notice
 *
 * @typedef {object} Listener
 * @property {() => void} changed Any public field may be different.
 * @property {(turn: import("./witness-game.js").Turn) => void} dealt A move is on record.
 */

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
  moves = new MoveQueue(() => this.#listener.changed());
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
  #diagnosis;
  /** Counts hang-ups, so that a request which ends after one is ignored. */
  #generation = 0;
  /** Whether the last offer or game did not fit the listing. */
  #hadOtherTerms = false;
  /** @type {number | null} The race's tile, when the offer came. */
  #offeredTarget = null;
  /** @type {{token: string, refusal: Refusal} | null} Set while joining again by name. */
  #refusedToken = null;
  /** Whether `hello` has been answered on this line. */
  #isSeated = false;
  #isResignationSent = false;
  /** Whether the last move ended the attempt. */
  #isOver = false;
  #isWatched = true;
  #retry = new Retry(() => this.#isWatched || !this.moves.isEmpty);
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
    this.#diagnosis = new Diagnosis(contest.root);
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
    if (this.stage !== "playing" || this.isResigning || this.#isOver || this.interruption) return;
    this.moves.push(direction);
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
    const { unanswered } = this.moves;
    if (this.witness && unanswered.length > 0) {
      this.witness.unanswered = unanswered;
      this.#memory.keepAttempt(this.witness);
    }
    this.#hangUp();
    this.moves.clear();
    this.stage = "ended";
    this.interruption = null;
  }

  async #connect() {
    const generation = this.#generation;
    try {
      // This also keeps the token from another referee that has taken the address.
      await this.#contest.refresh();
      if (generation === this.#generation) this.#greet();
    } catch (error) {
      if (generation !== this.#generation) return;
      if (isRefusal(error, "no_contest")) this.#refused(error.refusal);
      else this.#interrupt(causeOf(error));
      this.#listener.changed();
    }
  }

  /** Starts over, for an offer that fits the contest as it is now. */
  #reconnect() {
    this.#hangUp();
    this.stage = "greeting";
    this.#connect();
  }

  #greet() {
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
      (hasOpened) => this.#lineLost(hasOpened),
    );
  }

  /** @param {boolean} hasOpened */
  async #lineLost(hasOpened) {
    this.#interrupt(hasOpened ? undefined : this.interruption?.cause);
    this.#listener.changed();
    if (hasOpened) return this.#diagnosis.reset();
    const cause = await this.#diagnosis.explainFailure();
    if (this.interruption) this.interruption = { cause };
    this.#listener.changed();
  }

  #hangUp() {
    this.#line?.close();
    this.#line = null;
    this.#retry.cancel();
    this.#isSeated = this.#isResignationSent = false;
    this.#generation++;
    this.#saveIfDue();
  }

  /** @param {string} [cause] */
  #interrupt(cause) {
    this.#hangUp();
    this.#noteDropped(this.moves.dropHeld());
    // An offer can wait for `start`. Coming back unasked could take over a game begun elsewhere.
    if (this.stage === "offered") return;
    this.interruption = { cause };
    this.#retry.later(() => this.#connect());
  }

  #sendStart() {
    if (!this.offer) return;
    const nonce = randomHex();
    this.witness = newWitness(this.offer, nonce, true, this.#contest);
    this.#memory.keepAttempt(this.witness);
    this.#line?.send({ type: "start", nonce });
  }

  #sendWaiting() {
    const game = this.witness?.seen;
    if (!game || !this.#isSeated || this.#isOver) return;
    for (let next; (next = this.moves.nextToSend(game)) !== null;) this.#sendMove(next);
    if (this.isResigning && this.moves.isEmpty && !this.#isResignationSent) {
      this.#isResignationSent = true;
      this.#line?.send({ type: "resign" });
    }
  }

  /** @param {number} direction */
  #sendMove(direction) {
    this.#line?.send({ type: "move", direction: DIRECTIONS[direction] });
  }

  /** @param {number} count */
  #noteDropped(count) {
    if (count > 0) this.notices.push({ kind: "moves_dropped", count });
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
    const isAwaited = isPlaying && this.moves.unanswered.length > 0;
    if (reply.type === "error") this.#refused(reply);
    else if (reply.type === "offer" && isGreeting) this.#offered(reply);
    else if (reply.type === "offer" && !isPlaying) this.#termsChanged();
    else if (reply.type === "game" && (isGreeting || this.stage === "starting"))
      this.#resumed(reply);
    else if (reply.type === "dealt" && isAwaited) this.#answered(reply);
    else if (reply.type === "blocked" && isAwaited) this.#answered(null);
    else if (reply.type === "sealed" && isPlaying) {
      this.#settle({ sealed: reply, isResigning: this.isResigning });
    } else insist(false, "it sent a message out of turn");
  }

  /** A new connection gets the new offer, and settles any `start` that crossed the change. */
  #termsChanged() {
    this.notices = [{ kind: "terms_changed" }];
    this.#reconnect();
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    const { kind } = refusal;
    if (kind === "limit" && this.token) return this.#interrupt(refusal.message);
    const isStartRefused = this.#isSeated && this.stage === "starting";
    if (isStartRefused && ["malformed", "not_open"].includes(kind)) return this.#termsChanged();
    this.refusal = refusal;
    // The player is still in the contest, so what they need is their new link.
    if (kind === "name_taken") Object.assign(this, this.#refusedToken);
    if (["closed", "no_attempts", "no_contest", "bad_token"].includes(kind) && this.token) {
      this.witness ??= this.#memory.attempt(this.name);
      if (this.witness) return this.#settle({ isTokenRefused: kind === "bad_token" });
    }
    if (kind === "bad_token") this.#dropToken(refusal);
    else this.leave();
  }

  /**
   * A reset can lose a player. Where entry is open, they join again under their name.
   * @param {Refusal} refusal
   */
  #dropToken(refusal) {
    const { token, name, witness } = this;
    const { reset, isOpenEntry } = this.#contest;
    if (token) this.#memory.forgetPlayer(token);
    if (!token || !name || witness || this.#isSeated || !reset || !isOpenEntry) return this.leave();
    this.#refusedToken = { token, refusal };
    this.token = this.refusal = null;
    this.notices = [{ kind: "joined_again" }];
    this.#reconnect();
  }

  /**
   * Holds an offer or a game to the listing. The terms may change between the two, so a first
   * mismatch only makes a new connection, and gives false.
   * @param {import("./session-line.js").Heading} heading
   */
  #checkTerms(heading) {
    const fits = isSameVariant(this.#contest, heading);
    insist(fits || !this.#hadOtherTerms, WRONG_VARIANT);
    this.#hadOtherTerms = !fits;
    if (!fits) this.#reconnect();
    return fits;
  }

  /** @param {import("./session-line.js").Heading & {token?: string}} heading */
  #sitDown(heading) {
    this.token ??= heading.token ?? null;
    this.name = heading.player;
    if (this.token) this.#memory.keepPlayer({ token: this.token, name: this.name });
    if (heading.token) this.#memory.forgetJoinKey();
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
      this.notices.push({ kind: "not_started" });
    }
  }

  /** @param {import("./session-line.js").Offer} offer */
  #offered(offer) {
    const isWanted =
      this.stage === "starting" &&
      !this.witness &&
      this.offer?.attempt === offer.attempt &&
      isSameVariant(this.offer, offer) &&
      this.#offeredTarget === this.#contest.target;
    this.#sitDown(offer);
    if (this.witness) return this.#settle({ current: offer.attempt });
    if (!this.#checkTerms(offer)) return;
    this.offer = offer;
    this.#offeredTarget = this.#contest.target;
    this.#retry.succeeded();
    if (isWanted) this.#sendStart();
    else this.stage = "offered";
  }

  /** @param {import("./session-line.js").GameSoFar} reply */
  #resumed(reply) {
    if (this.#isSeated) insist(reply.moves.length === 0, wrongMove(1));
    else {
      this.#sitDown(reply);
      const isAnother = this.witness && this.witness.heading.commitment !== reply.commitment;
      if (isAnother) return this.#settle({ current: reply.attempt });
      if (!this.witness && !this.#checkTerms(reply)) return;
      if (this.stage !== "playing") this.notices = [{ kind: "resumed" }];
    }
    this.witness ??= newWitness(reply, reply.nonce, false, this.#contest);
    const before = this.witness.seen;
    const game = resume(this.witness, reply);
    const { unanswered } = this.witness;
    delete this.witness.unanswered;
    // These are not sent again: the player may have been away for long, and sees the true board.
    const unsent = before && unanswered && stillWaiting(unanswered, before, game);
    if (unsent?.length) this.notices = [{ kind: "moves_unsent", count: unsent.length }];
    if (before && !unsent) this.#reconcile(before, game);
    this.#memory.keepAttempt(this.witness);
    this.began = Date.now() - reply.elapsed;
    this.stage = "playing";
    this.#isOver = false;
    if (this.moves.isEmpty && !this.isResigning) this.#retry.succeeded();
    for (const direction of this.moves.unanswered) this.#sendMove(direction);
    this.#sendWaiting();
  }

  /**
   * Sees to it that no waiting move is made twice, or on a board that it was not meant for.
   * @param {import("./witness-game.js").Game} before
   * @param {import("./witness-game.js").Game} after
   */
  #reconcile(before, after) {
    const { unanswered } = this.moves;
    const left = stillWaiting(unanswered, before, after);
    if (!left) {
      this.notices = [{ kind: "moves_unseen", count: after.turns.length - before.turns.length }];
      this.#noteDropped(unanswered.length);
    }
    this.moves.settle(unanswered.length - (left?.length ?? 0));
  }

  /** @param {import("./session-line.js").Dealt | null} dealt Null is `blocked`. */
  #answered(dealt) {
    if (!this.witness?.seen) return;
    const { direction: sent, dropped } = this.moves.answered();
    this.#noteDropped(dropped);
    this.#retry.succeeded();
    if (dealt) {
      this.#listener.dealt(deal(this.witness, sent, dealt));
      this.#saving ??= setTimeout(() => this.#saveIfDue(), SAVING_TIME);
      this.#isOver = dealt.over;
      if (dealt.over) this.moves.clear();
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
    this.moves.clear();
    const outcome = await collect(this.#contest, witness, sign).then(
      (receipt) => ({ receipt }),
      (error) => ({ cause: causeOf(error) }),
    );
    if (this.stage !== "checking") return;
    if (!("receipt" in outcome)) {
      this.interruption = outcome;
      this.#retry.later(() => this.#settle(sign));
    } else if (outcome.receipt) this.#finish(outcome.receipt);
    else if (this.refusal) this.#dropToken(this.refusal);
    this.#listener.changed();
  }

  /** @param {import("./session-receipt.js").Receipt} receipt */
  #finish(receipt) {
    const { witness, page, lostBy } = receipt;
    if (this.refusal && !witness.seen && !page) {
      // The attempt never began, so the refusal says all that there is to say.
      this.#memory.forgetAttempt(witness);
      this.witness = null;
      return this.#refused(this.refusal);
    }
    if (lostBy && witness.seen) this.#memory.keepLostAttempt(witness);
    // The contest may yet come back, as when a referee was started on the wrong folder.
    if (!this.#contest.isDeleted) this.#memory.forgetAttempt(witness);
    this.receipt = receipt;
    this.leave();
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
