// A reverse proxy that serves the site under a path prefix, and notes what browsers send.

import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { connect } from "node:net";
import { Transform } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

export class ReverseProxy {
  /** Every request, WebSockets included, as `{ line, referrer, headers }`. */
  requests = [];
  /** The request lines of those whose path did not start with the prefix. */
  strays = [];
  #prefix;
  #serverPort;
  /** Milliseconds by which everything is held up on its way to the server. */
  delay = 0;
  #isDown = false;
  /** It resolves when nothing is held up any more. */
  #stall = Promise.resolve();
  #endStall;
  #connections = new Set();
  #server = createServer()
    .on("connection", (socket) => this.#accept(socket))
    .on("request", (request, response) => this.#pass(request, response))
    .on("upgrade", (request, socket, head) => this.#tunnel(request, socket, head));

  /** `serverPort` is a function, since the server is started with the proxy's address. */
  constructor(prefix, serverPort) {
    this.#prefix = prefix;
    this.#serverPort = serverPort;
  }

  /** Starts listening, and returns the port. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return this.#server.address().port;
  }

  /**
   * Drops every connection. With `stayDown`, new ones are dropped too, until `restore` is called.
   */
  cut({ stayDown = false } = {}) {
    this.#isDown = stayDown;
    for (const socket of this.#connections) socket.destroy();
  }

  /** Passes nothing on, either way, until `restore` is called. No connection is closed. */
  stall() {
    this.#stall = new Promise((resolve) => (this.#endStall = resolve));
  }

  restore() {
    this.#isDown = false;
    this.#endStall?.();
  }

  /** A stream that passes its data on in order, once that has waited for `delay` and any stall. */
  #line(delay) {
    let previous = Promise.resolve();
    const later = (action) => {
      const due = delay > 0 ? sleep(delay) : undefined;
      previous = previous.then(() => due).then(() => this.#stall);
      void previous.then(action);
    };
    return new Transform({
      transform(data, _, done) {
        later(() => this.push(data));
        done();
      },
      flush: (done) => later(() => done()),
    });
  }

  close() {
    this.#server.close();
    this.cut();
  }

  #accept(socket) {
    this.#connections.add(socket);
    socket.on("close", () => this.#connections.delete(socket));
    if (this.#isDown) socket.destroy();
  }

  /**
   * Records a request. Returns its path without the prefix, or undefined if it lacks the prefix.
   */
  #record({ method, url, headers }) {
    const line = `${method} ${url}`;
    this.requests.push({ line, referrer: headers.referer, headers });
    if (url.startsWith(`${this.#prefix}/`)) return url.slice(this.#prefix.length);
    this.strays.push(line);
    return undefined;
  }

  async #pass(request, response) {
    const path = this.#record(request);
    if (this.delay > 0) await sleep(this.delay);
    await this.#stall;
    if (!path) return void response.writeHead(404).end();
    const { method, headers } = request;
    const to = { host: "127.0.0.1", port: this.#serverPort(), agent: false };
    const onward = httpRequest({ ...to, method, path, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      answer.on("error", () => response.destroy()).pipe(response);
    });
    onward.on("error", () => response.headersSent || response.writeHead(502).end());
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  }

  #tunnel(request, socket, head) {
    const path = this.#record(request);
    if (!path) return void socket.destroy();
    const onward = connect({ host: "127.0.0.1", port: this.#serverPort(), noDelay: true });
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const line = this.#line(this.delay);
    line.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    if (head.length > 0) line.write(head);
    socket.pipe(line).pipe(onward).pipe(this.#line(0)).pipe(socket);
    socket.on("error", () => {}).on("close", () => onward.destroy());
    onward.on("error", () => socket.destroy());
  }
}
