// One player's session in one contest, across any number of connections. It does not use the page.

import { Diagnosis } from "./session-diagnosis.js";
import { causeOf, isRefusal } from "./session-http.js";
import { Connection } from "./session-connection.js";
import { MoveQueue } from "./session-moves.js";
import { fetchReceipt, describeMismatch } from "./session-receipt.js";
import { Retry } from "./session-retry.js";
import { SIGNED_IN } from "./session-storage.js";
import { randomHex } from "./sha256.js";
import { DIRECTIONS } from "./slide.js";
import { ensure, wrongMove } from "./seen-game.js";
import {
  WRONG_VARIANT,
  checkBlocked,
  deal,
  isSameVariant,
  newSeenAttempt,
  resume,
  stillWaiting,
} from "./seen-attempt.js";

/**
 * @typedef {import("./session-connection.js").Refusal} Refusal
 * @typedef {import("./seen-attempt.js").SeenAttempt} SeenAttempt
 * @typedef {"connecting" | "offered" | "starting" | "playing" | "checking" | "ended"} Stage
 * @typedef {"not_started" | "resumed" | "terms_changed" | "joined_again" | "back"} SessionNotice
 * @typedef {SessionNotice | "moves_unseen" | "moves_unsent" | "moves_dropped"} NoticeKind
 * @typedef {{kind: NoticeKind, count?: number}} Notice
 *
 * @typedef {object} Listener
 * @property {() => void} changed Called when any public field may have changed.
 * @property {(turn: import("./seen-game.js").Turn) => void} dealt Called when the referee has
 *   recorded a move.
 */

/** Milliseconds that a move may wait before it is stored. */
const SAVE_DELAY = 1_000;

export class Session {
  /** @type {Stage} Losing the connection does not change it. */
  stage = "connecting";
  /** @type {import("./session-connection.js").Offer | null} */
  offer = null;
  /** @type {SeenAttempt | null} */
  seenAttempt = null;
  /** When the attempt began, by our clock. */
  began = 0;
  /** @type {number | null} When the player's window closes, by the referee's clock. */
  windowCloses = null;
  moves = new MoveQueue(() => this.#listener.changed());
  isResigning = false;
  /** @type {{cause?: string} | null} Set while the session is trying to reconnect. */
  interruption = null;
  /** @type {Notice[]} What to tell the player. Their next move clears it. */
  notices = [];
  /** @type {Refusal | null} Why the session ended, or why no attempt can follow the receipt's. */
  refusal = null;
  /** @type {import("./session-receipt.js").Receipt | null} */
  receipt = null;

  #contest;
  #storage;
  #listener;
  /** @type {Connection | null} */
  #connection = null;
  #diagnosis;
  /** Counts disconnections, so that a request that finishes after one can be ignored. */
  #generation = 0;
  /** Whether the last offer or game had a different size or rules from the listing. */
  #hadOtherTerms = false;
  /** @type {number | null} The race's target tile at the time of the offer. */
  #offeredTarget = null;
  /** @type {{token: string, refusal: Refusal} | null} Set while joining again by name. */
  #refusedToken = null;
  /** Whether the referee has answered `hello` on this connection. */
  #isJoined = false;
  #isResignationSent = false;
  /** Whether the last move ended the attempt. */
  #isOver = false;
  #isVisible = true;
  #retry = new Retry(() => this.#isVisible || !this.moves.isEmpty);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #saveTimer;

  /**
   * Connects. No attempt is used until `start`.
   * @param {import("./session-contest.js").Contest} contest
   * @param {import("./session-storage.js").ContestStorage} storage
   * @param {{token: string | null, name: string | null}} player A new entrant has no token.
   * @param {Listener} listener
   */
  constructor(contest, storage, { token, name }, listener) {
    this.#contest = contest;
    this.#storage = storage;
    this.#listener = listener;
    this.#diagnosis = new Diagnosis(contest.root);
    this.token = token;
    this.name = name;
    this.#connect();
  }

  /** Accepts the offer with a fresh nonce. From then on, the attempt counts. */
  start() {
    if (this.stage !== "offered") return;
    this.stage = "starting";
    this.notices = [];
    if (this.#connection) this.#sendStart();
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

  /** Ends the current attempt, once the queued moves have been played. */
  resign() {
    if (this.stage !== "playing") return;
    this.isResigning = true;
    this.#sendWaiting();
    this.#listener.changed();
  }

  /**
   * Tells the session whether its page is visible. A hidden page does not reconnect, since its
   * player may have continued elsewhere. A page that is shown again, or comes online, does so at
   * once.
   * @param {boolean} isVisible
   */
  setVisible(isVisible) {
    this.#isVisible = isVisible;
    this.#saveIfDue();
    if (!isVisible) return;
    this.#connection?.probe();
    this.#retry.now();
  }

  /** Ends the session. An attempt that is under way stays open, and its clock keeps running. */
  leave() {
    const { unanswered } = this.moves;
    if (this.seenAttempt && unanswered.length > 0) {
      this.seenAttempt.unanswered = unanswered;
      this.#storage.saveAttempt(this.seenAttempt);
    }
    this.#disconnect();
    this.moves.clear();
    this.stage = "ended";
    this.interruption = null;
  }

  async #connect() {
    const generation = this.#generation;
    try {
      // This also checks the key, so the token never goes to another referee at the same address.
      const isOther = this.token === SIGNED_IN && this.#contest.hasOtherMember();
      await this.#contest.refresh();
      if (await isOther) {
        if (generation !== this.#generation) return;
        const message = "someone else has signed in";
        this.refusal = { type: "error", kind: "other_member", message };
        this.leave();
        this.#listener.changed();
      } else if (generation === this.#generation) this.#openConnection();
    } catch (error) {
      if (generation !== this.#generation) return;
      if (isRefusal(error, "no_contest")) this.#refused(error.refusal);
      else this.#interrupt(causeOf(error));
      this.#listener.changed();
    }
  }

  /** Connects again, to get an offer with the contest's current terms. */
  #reconnect() {
    this.#disconnect();
    this.stage = "connecting";
    this.#connect();
  }

  #openConnection() {
    const who = this.token
      ? { token: this.token === SIGNED_IN ? undefined : this.token }
      : { player: this.name, join_key: this.#storage.joinKey() };
    this.#connection = new Connection(
      this.#contest.root,
      { type: "hello", version: 1, contest: this.#contest.name, ...who },
      (reply) => {
        try {
          this.#handleReply(reply);
        } catch (error) {
          this.#endWithMismatch(describeMismatch(error), reply);
        }
        this.#listener.changed();
      },
      (hasOpened) => this.#connectionLost(hasOpened),
    );
  }

  /** @param {boolean} hasOpened */
  async #connectionLost(hasOpened) {
    this.#interrupt(hasOpened ? undefined : this.interruption?.cause);
    this.#listener.changed();
    if (hasOpened) return this.#diagnosis.reset();
    const cause = await this.#diagnosis.explainFailure();
    if (this.interruption) this.interruption = { cause };
    this.#listener.changed();
  }

  #disconnect() {
    this.#connection?.close();
    this.#connection = null;
    this.#retry.cancel();
    this.#isJoined = this.#isResignationSent = false;
    this.#generation++;
    this.#saveIfDue();
  }

  /**
   * Disconnects after a failure, and schedules a retry.
   * @param {string} [cause]
   */
  #interrupt(cause) {
    this.#disconnect();
    this.#noteDropped(this.moves.dropHeld());
    // With only an offer, wait for `start`: reconnecting now could take over a game begun
    // elsewhere.
    if (this.stage === "offered") return;
    this.interruption = { cause };
    this.#retry.later(() => this.#connect());
  }

  #sendStart() {
    if (!this.offer) return;
    const nonce = randomHex();
    this.seenAttempt = newSeenAttempt(this.offer, nonce, true, this.#contest);
    this.#storage.saveAttempt(this.seenAttempt);
    this.#connection?.send({ type: "start", nonce });
  }

  #sendWaiting() {
    const game = this.seenAttempt?.seen;
    if (!game || !this.#isJoined || this.#isOver) return;
    for (let next; (next = this.moves.nextToSend(game)) !== null;) this.#sendMove(next);
    if (this.isResigning && this.moves.isEmpty && !this.#isResignationSent) {
      this.#isResignationSent = true;
      this.#connection?.send({ type: "resign" });
    }
  }

  /** @param {number} direction */
  #sendMove(direction) {
    this.#connection?.send({ type: "move", direction: DIRECTIONS[direction] });
  }

  /** @param {number} count */
  #noteDropped(count) {
    if (count > 0) this.notices.push({ kind: "moves_dropped", count });
  }

  #saveIfDue() {
    if (this.#saveTimer && this.seenAttempt) this.#storage.saveAttempt(this.seenAttempt);
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
  }

  /** @param {import("./session-connection.js").Reply} reply */
  #handleReply(reply) {
    const isFirstReply = !this.#isJoined;
    const isPlaying = this.#isJoined && this.stage === "playing";
    const isAwaited = isPlaying && this.moves.unanswered.length > 0;
    if (reply.type === "error") this.#refused(reply);
    else if (reply.type === "offer" && isFirstReply) this.#offered(reply);
    else if (reply.type === "offer" && !isPlaying) this.#termsChanged();
    else if (reply.type === "game" && (isFirstReply || this.stage === "starting"))
      this.#resumed(reply);
    else if (reply.type === "dealt" && isAwaited) this.#answered(reply);
    else if (reply.type === "blocked" && isAwaited) this.#answered(null);
    else if (reply.type === "sealed" && isPlaying) {
      this.#endWithReceipt({ sealed: reply, isResigning: this.isResigning });
    } else ensure(false, "it sent a message out of turn");
  }

  /**
   * Reconnects, which fetches the new offer and shows what became of a `start` that was in flight.
   */
  #termsChanged() {
    this.notices = [{ kind: "terms_changed" }];
    this.#reconnect();
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    const { kind } = refusal;
    if (kind === "limit" && this.token) return this.#interrupt(refusal.message);
    const isStartRefused = this.#isJoined && this.stage === "starting";
    if (isStartRefused && ["malformed", "not_open"].includes(kind)) return this.#termsChanged();
    this.refusal = refusal;
    // The player is still in the contest, so what they need is their new link.
    if (kind === "name_taken") Object.assign(this, this.#refusedToken);
    // A private contest also seems gone to someone who has been signed out.
    if (kind === "no_contest" && this.#contest.isPrivate) return this.leave();
    if (["closed", "no_attempts", "no_contest", "bad_token"].includes(kind) && this.token) {
      this.seenAttempt ??= this.#storage.attempt(this.name);
      if (this.seenAttempt) return this.#endWithReceipt({ isTokenRefused: kind === "bad_token" });
    }
    if (kind === "bad_token") this.#dropToken(refusal);
    else this.leave();
  }

  /**
   * Forgets a refused token. A reset can lose a player, so if entry is open, they join again by
   * name.
   * @param {Refusal} refusal
   */
  #dropToken(refusal) {
    const { token, name, seenAttempt } = this;
    const { reset, isOpenEntry } = this.#contest;
    if (token) this.#storage.forgetPlayer(token);
    if (!token || token === SIGNED_IN || !name || seenAttempt) return this.leave();
    if (this.#isJoined || !reset || !isOpenEntry) return this.leave();
    this.#refusedToken = { token, refusal };
    this.token = this.refusal = null;
    this.notices = [{ kind: "joined_again" }];
    this.#reconnect();
  }

  /**
   * Returns whether an offer or a game has the listing's size and rules. The terms may have changed
   * since the listing was fetched, so a first difference only reconnects. A second one throws.
   * @param {import("./session-connection.js").AttemptInfo} info
   */
  #checkTerms(info) {
    const fits = isSameVariant(this.#contest, info);
    ensure(fits || !this.#hadOtherTerms, WRONG_VARIANT);
    this.#hadOtherTerms = !fits;
    if (!fits) this.#reconnect();
    return fits;
  }

  /**
   * Records that the referee has accepted `hello`, and loads the player's stored attempt.
   * @param {import("./session-connection.js").AttemptInfo & {token?: string}} info
   */
  #recordJoin(info) {
    this.token ??= info.token ?? null;
    this.name = info.player;
    if (this.token) this.#storage.savePlayer({ token: this.token, name: this.name });
    if (info.token) this.#storage.forgetJoinKey();
    this.#isJoined = true;
    this.interruption = null;

    this.seenAttempt ??= this.#storage.attempt(this.name);
    const ours = this.seenAttempt;
    const isStartLost =
      ours?.seen === null &&
      ours.heading.commitment !== info.commitment &&
      ours.heading.attempt >= info.attempt;
    if (isStartLost) {
      this.#storage.forgetAttempt(ours);
      this.seenAttempt = null;
      this.notices.push({ kind: "not_started" });
    }
  }

  /** @param {import("./session-connection.js").Offer} offer */
  #offered(offer) {
    const isWanted =
      this.stage === "starting" &&
      !this.seenAttempt &&
      this.offer?.attempt === offer.attempt &&
      isSameVariant(this.offer, offer) &&
      this.#offeredTarget === this.#contest.target;
    this.#recordJoin(offer);
    if (this.seenAttempt) return this.#endWithReceipt({ current: offer.attempt });
    if (!this.#checkTerms(offer)) return;
    this.offer = offer;
    this.#offeredTarget = this.#contest.target;
    this.#retry.succeeded();
    if (isWanted) this.#sendStart();
    else this.stage = "offered";
  }

  /** @param {import("./session-connection.js").GameSoFar} reply */
  #resumed(reply) {
    if (this.#isJoined) ensure(reply.moves.length === 0, wrongMove(1));
    else {
      this.#recordJoin(reply);
      const isAnother =
        this.seenAttempt && this.seenAttempt.heading.commitment !== reply.commitment;
      if (isAnother) return this.#endWithReceipt({ current: reply.attempt });
      if (!this.seenAttempt && !this.#checkTerms(reply)) return;
      if (this.stage !== "playing") this.notices = [{ kind: "resumed" }];
    }
    this.seenAttempt ??= newSeenAttempt(reply, reply.nonce, false, this.#contest);
    const before = this.seenAttempt.seen;
    const game = resume(this.seenAttempt, reply);
    const { unanswered } = this.seenAttempt;
    delete this.seenAttempt.unanswered;
    // These are not sent again: the player may have been away for long, and sees the true board.
    const unsent = before && unanswered && stillWaiting(unanswered, before, game);
    if (unsent?.length) this.notices = [{ kind: "moves_unsent", count: unsent.length }];
    if (before && !unsent) this.#reconcile(before, game);
    this.#storage.saveAttempt(this.seenAttempt);
    this.began = Date.now() - reply.elapsed;
    this.windowCloses = reply.window_closes ? Date.parse(reply.window_closes) : null;
    this.stage = "playing";
    this.#isOver = false;
    if (this.moves.isEmpty && !this.isResigning) this.#retry.succeeded();
    for (const direction of this.moves.unanswered) this.#sendMove(direction);
    this.#sendWaiting();
  }

  /**
   * Updates the move queue after a reconnection, so that no move is made twice, or on a board that
   * it was not meant for.
   * @param {import("./seen-game.js").Game} before
   * @param {import("./seen-game.js").Game} after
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

  /** @param {import("./session-connection.js").Dealt | null} dealt Null means `blocked`. */
  #answered(dealt) {
    if (!this.seenAttempt?.seen) return;
    const { direction: sent, dropped } = this.moves.answered();
    this.#noteDropped(dropped);
    this.#retry.succeeded();
    if (dealt) {
      this.#listener.dealt(deal(this.seenAttempt, sent, dealt));
      this.#saveTimer ??= setTimeout(() => this.#saveIfDue(), SAVE_DELAY);
      this.#isOver = dealt.over;
      if (dealt.over) this.moves.clear();
    } else checkBlocked(this.seenAttempt.seen, sent);
    this.#sendWaiting();
  }

  /**
   * Ends the session with the receipt of an attempt that is over. The connection is closed first,
   * since the referee would go on to refuse any moves that were sent after the end.
   * @param {import("./session-receipt.js").EndSignal} endSignal
   */
  async #endWithReceipt(endSignal) {
    const seenAttempt = this.seenAttempt;
    if (!seenAttempt) return;
    this.#disconnect();
    this.stage = "checking";
    this.moves.clear();
    const token = this.token === SIGNED_IN ? null : this.token;
    const outcome = await fetchReceipt(this.#contest, seenAttempt, endSignal, token).then(
      (receipt) => ({ receipt }),
      (error) => ({ cause: causeOf(error) }),
    );
    if (this.stage !== "checking") return;
    if (!("receipt" in outcome)) {
      this.interruption = outcome;
      this.#retry.later(() => this.#endWithReceipt(endSignal));
    } else if (outcome.receipt) this.#finish(outcome.receipt);
    else if (this.refusal) this.#dropToken(this.refusal);
    else this.#refused({ type: "error", kind: "no_contest", message: "it is gone" });
    this.#listener.changed();
  }

  /** @param {import("./session-receipt.js").Receipt} receipt */
  #finish(receipt) {
    const { witness: seenAttempt, page, lostBy } = receipt;
    if (this.refusal && !seenAttempt.seen && !page) {
      // The attempt never began, so there is no receipt to show, only the refusal.
      this.#storage.forgetAttempt(seenAttempt);
      this.seenAttempt = null;
      return this.#refused(this.refusal);
    }
    if (lostBy && seenAttempt.seen) this.#storage.saveLostAttempt(seenAttempt);
    // A deleted contest may come back, as when the referee was started on the wrong folder.
    if (!this.#contest.isDeleted) this.#storage.forgetAttempt(seenAttempt);
    this.receipt = receipt;
    this.leave();
  }

  /**
   * @param {string} mismatch
   * @param {import("./session-connection.js").Reply} reply
   */
  #endWithMismatch(mismatch, reply) {
    this.leave();
    if (this.seenAttempt) {
      const evidence = { ...reply, token: undefined };
      this.receipt = { witness: this.seenAttempt, mismatch, evidence };
    } else this.refusal = { type: "error", kind: "mismatch", message: mismatch };
  }
}
