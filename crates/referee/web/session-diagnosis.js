// Finds out why a WebSocket does not open. A browser hides the response to a failed handshake, so
// this sends a plain request to the same address.

import { requestJson, causeOf } from "./session-http.js";

/** With fewer failures, the referee may just have come back between the socket and the request. */
const FAILURES_TO_BLAME_PROXY = 3;
const NO_WEBSOCKETS =
  "the referee is running, but a proxy or this network does not pass WebSockets. The organiser's " +
  "proxy must forward the Upgrade and Connection headers; if it does, try another network";

export class Diagnosis {
  #url;
  /** How many sockets in a row have failed while the plain request succeeded. */
  #failures = 0;

  /** @param {URL} root The referee's address. */
  constructor(root) {
    this.#url = new URL("api/play", root);
  }

  /** Call this when a socket has failed to open. Returns the cause in words, if it is known. */
  async explainFailure() {
    try {
      await requestJson(this.#url, (_, status) => status === 204, "POST");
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
