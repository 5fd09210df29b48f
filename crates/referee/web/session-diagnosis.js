// Why a WebSocket does not open. A browser hides the answer to a failed handshake, so this asks the
// same address with a plain request.

import { ask, causeOf } from "./session-http.js";

/** Fewer could be a referee that came back between the socket and the request. */
const FAILURES_TO_BLAME_PROXY = 3;
const NO_WEBSOCKETS =
  "the referee is running, but a proxy or this network does not pass WebSockets. The organiser's " +
  "proxy must forward the Upgrade and Connection headers; if it does, try another network";

export class Diagnosis {
  #url;
  /** Sockets in a row that failed while the plain request went through. */
  #failures = 0;

  /** @param {URL} root The referee's address. */
  constructor(root) {
    this.#url = new URL("api/play", root);
  }

  /** Call it when a socket has failed to open. Gives the cause in words, if one is known. */
  async explainFailure() {
    try {
      await ask(this.#url, (_, status) => status === 204, "POST");
      return ++this.#failures >= FAILURES_TO_BLAME_PROXY ? NO_WEBSOCKETS : undefined;
    } catch (error) {
      this.reset();
      return causeOf(error);
    }
  }

  reset() {
    this.#failures = 0;
  }
}
