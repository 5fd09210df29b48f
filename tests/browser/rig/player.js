// A player that speaks the protocol, for filling contests and for having a game to watch.
//
//     const ada = await site.player(site.invite("spring", "ada"));
//     const { commitment } = await ada.start();
//     await ada.play(20);
//     const { id, score } = await ada.resign();

import { on, once } from "node:events";

import WebSocket from "ws";

export class Player {
  /** The last message of each type, such as `last.dealt`. */
  last = {};
  #socket;
  #messages;
  #turns = 0;

  /** `options` are those of the socket, such as `ca`. */
  constructor(address, options) {
    this.#socket = new WebSocket(`${address.replace("http", "ws")}/api/play`, options);
    // A test may kill the server. Anything that waits for a message then fails in `#next`.
    this.#socket.on("error", () => {});
    this.#messages = on(this.#socket, "message", { close: ["close"] });
  }

  async join(link, player) {
    const { pathname, hash } = new URL(link);
    const contest = pathname.split("/").at(-1);
    const who = hash ? { token: hash.slice(1) } : { player };
    await once(this.#socket, "open");
    return this.#ask({ type: "hello", version: 1, contest, ...who }, "offer", "game");
  }

  /** Starts an attempt, and returns the `game` reply. */
  start() {
    delete this.last.sealed;
    const nonce = Buffer.from(crypto.getRandomValues(new Uint8Array(16))).toString("hex");
    return this.#ask({ type: "start", nonce }, "game");
  }

  /** Makes one move, and returns the `dealt` or `blocked` reply. */
  async move(direction) {
    const answer = await this.#ask({ type: "move", direction }, "dealt", "blocked");
    if (answer.over) await this.#next(["sealed"]);
    return answer;
  }

  /** Makes that many moves, or fewer if the attempt ends, and returns the last `dealt` reply. */
  async play(moves) {
    let made = 0;
    while (made < moves && !this.last.sealed) {
      const answer = await this.move("LDRU"[this.#turns++ % 4]);
      if (answer.type === "dealt") made += 1;
    }
    return this.last.dealt;
  }

  /** Ends the attempt, unless it has already ended, and returns the `sealed` reply. */
  async resign() {
    return this.last.sealed ?? this.#ask({ type: "resign" }, "sealed");
  }

  /** Plays a whole attempt of at most that many moves, and returns the `sealed` reply. */
  async attempt(moves = Infinity) {
    await this.start();
    await this.play(moves);
    return this.resign();
  }

  leave() {
    this.#socket.terminate();
  }

  #ask(request, ...types) {
    this.#socket.send(JSON.stringify(request));
    return this.#next(types);
  }

  async #next(types) {
    for (;;) {
      const { done, value } = await this.#messages.next();
      if (done) throw new Error("the referee closed the connection");
      const message = JSON.parse(value[0]);
      if (message.type === "error") throw new Error(`${message.kind}: ${message.message}`);
      this.last[message.type] = message;
      if (types.includes(message.type)) return message;
    }
  }
}
