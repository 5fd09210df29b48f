// One WebSocket connection to the referee, which is closed if the referee stops answering.
// docs/protocol.md describes the messages.

/**
 * @typedef {import("./seen-game.js").Log} Log
 * @typedef {{attempt: number, attempts?: number | null, commitment: string}} Attempt
 * @typedef {Attempt & {player: string, size: string, rules: string, window_closes?: string}} AttemptInfo
 * @typedef {AttemptInfo & {type: "offer", token?: string}} Offer
 * @typedef {{nonce: string, board: number[][], score: number, elapsed: number}} Progress
 * @typedef {AttemptInfo & Log & Progress & {type: "game"}} GameSoFar
 * @typedef {Log["moves"][number] & {type: "dealt", move: number, score: number, over: boolean}} Dealt
 * @typedef {{type: "sealed", page: string}} Sealed
 * @typedef {{type: "error", kind: string, message: string}} Refusal
 * @typedef {Offer | GameSoFar | Dealt | {type: "blocked"} | Sealed | Refusal} Reply
 */

const REPLY_TYPES = ["offer", "game", "dealt", "blocked", "sealed", "error"];
/** Milliseconds to wait for the answer to `hello`, which may hold a long game. */
const HELLO_TIMEOUT = 15_000;
const ANSWER_TIMEOUT = 4_000;
/** An idle connection is probed after this many milliseconds. */
const IDLE_TIME = 10_000;

export class Connection {
  #socket;
  #onLost;
  #unanswered = 1;
  #isProbing = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {URL} root The referee's address.
   * @param {object} hello
   * @param {(reply: Reply) => void} onReply
   * @param {(hasOpened: boolean) => void} onLost Called at most once, and never after `close`.
   */
  constructor(root, hello, onReply, onLost) {
    let hasOpened = false;
    this.#onLost = () => {
      this.close();
      onLost(hasOpened);
    };
    this.#socket = new WebSocket(new URL("api/play", root).href.replace(/^http/, "ws"));
    this.#socket.onopen = () => {
      hasOpened = true;
      this.#socket.send(JSON.stringify(hello));
    };
    this.#socket.onclose = this.#onLost;
    this.#socket.onmessage = ({ data }) => {
      const reply = this.#read(data);
      if (reply) onReply(reply);
    };
    this.#setTimer(HELLO_TIMEOUT, this.#onLost);
  }

  /** @param {object} request */
  send(request) {
    if (this.#unanswered++ === 0) this.#setTimer(ANSWER_TIMEOUT, this.#onLost);
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  /**
   * Finds out whether the referee is still there. A page can neither send pings nor see them, so
   * this sends a message that the referee does not know, and which it refuses as `malformed`.
   */
  probe() {
    if (this.#unanswered > 0) return;
    this.#isProbing = true;
    this.send({ type: "ping" });
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  /**
   * Parses a reply. Returns null for the answer to a probe, and for an unknown type of message.
   * @param {string} text
   * @returns {Reply | null}
   */
  #read(text) {
    let reply;
    try {
      reply = JSON.parse(text);
    } catch {
      this.#onLost();
    }
    if (!REPLY_TYPES.includes(reply?.type)) return null;
    this.#unanswered = Math.max(0, this.#unanswered - 1);
    if (this.#unanswered > 0) this.#setTimer(ANSWER_TIMEOUT, this.#onLost);
    else this.#setTimer(IDLE_TIME, () => this.probe());

    if (!this.#isProbing || reply.kind !== "malformed") return reply;
    this.#isProbing = false;
    return null;
  }

  /**
   * Replaces the connection's one timer.
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #setTimer(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
