// One WebSocket to the referee, which is given up when the referee falls silent.
// docs/protocol.md describes the messages.

/**
 * @typedef {import("./witness-game.js").Log} Log
 * @typedef {{attempt: number, attempts?: number | null, commitment: string}} Attempt
 * @typedef {Attempt & {player: string, size: string, rules: string}} Heading
 * @typedef {Heading & {type: "offer", token?: string}} Offer
 * @typedef {{nonce: string, board: number[][], score: number, elapsed: number}} Progress
 * @typedef {Heading & Log & Progress & {type: "game"}} GameSoFar
 * @typedef {Log["moves"][number] & {type: "dealt", move: number, score: number, over: boolean}} Dealt
 * @typedef {{type: "sealed", page: string}} Sealed
 * @typedef {{type: "error", kind: string, message: string}} Refusal
 * @typedef {Offer | GameSoFar | Dealt | {type: "blocked"} | Sealed | Refusal} Reply
 */

const REPLY_TYPES = ["offer", "game", "dealt", "blocked", "sealed", "error"];
/** Milliseconds to wait for the answer to `hello`, which may hold a long game. */
const GREETING_TIME = 15_000;
const ANSWER_TIME = 4_000;
/** A line is probed after this many milliseconds with nothing to say. */
const QUIET_TIME = 10_000;

export class Line {
  #socket;
  #lost;
  #unanswered = 1;
  #isProbing = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {URL} root The referee's address.
   * @param {object} hello
   * @param {(reply: Reply) => void} received
   * @param {(hasOpened: boolean) => void} lost Called at most once, and never after `close`.
   */
  constructor(root, hello, received, lost) {
    let hasOpened = false;
    this.#lost = () => {
      this.close();
      lost(hasOpened);
    };
    this.#socket = new WebSocket(new URL("api/play", root).href.replace(/^http/, "ws"));
    this.#socket.onopen = () => {
      hasOpened = true;
      this.#socket.send(JSON.stringify(hello));
    };
    this.#socket.onclose = this.#lost;
    this.#socket.onmessage = ({ data }) => {
      const reply = this.#read(data);
      if (reply) received(reply);
    };
    this.#after(GREETING_TIME, this.#lost);
  }

  /** @param {object} request */
  send(request) {
    if (this.#unanswered++ === 0) this.#after(ANSWER_TIME, this.#lost);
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
   * Null for the answer to a probe, and for a message of a later release.
   * @param {string} text
   * @returns {Reply | null}
   */
  #read(text) {
    let reply;
    try {
      reply = JSON.parse(text);
    } catch {
      this.#lost();
    }
    if (!REPLY_TYPES.includes(reply?.type)) return null;
    this.#unanswered = Math.max(0, this.#unanswered - 1);
    if (this.#unanswered > 0) this.#after(ANSWER_TIME, this.#lost);
    else this.#after(QUIET_TIME, () => this.probe());

    if (!this.#isProbing || reply.kind !== "malformed") return reply;
    this.#isProbing = false;
    return null;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
