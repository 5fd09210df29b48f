// Drives one tab of a headless Chromium through the DevTools protocol, over a pipe.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--remote-debugging-pipe",
];
/** Only ends a hang: nothing is expected to come near it. */
const PATIENCE_MILLIS = 60_000;

export class Chromium {
  /** Exceptions, logged errors and requests for anything but the page, since it was opened. */
  complaints = [];
  #process;
  #exited;
  #tab;
  #lastId = 0;
  #waiting = new Map();

  static async start(profile) {
    const browser = new Chromium(profile);
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    const attached = await browser.send("Target.attachToTarget", { targetId, flatten: true });
    browser.#tab = attached.sessionId;
    for (const domain of ["Runtime", "Log", "Network"]) await browser.send(`${domain}.enable`);
    return browser;
  }

  constructor(profile) {
    const sandbox = process.getuid() === 0 ? ["--no-sandbox"] : [];
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.#process = spawn("chromium", [...FLAGS, ...sandbox, `--user-data-dir=${profile}`], { stdio });
    this.#exited = once(this.#process, "exit").then(() => {
      for (const settle of this.#waiting.values()) settle({ error: { message: "Chromium exited" } });
    });
    let unread = "";
    this.#process.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive(message) {
    const { id, method, params } = message;
    this.#waiting.get(id)?.(message);
    if (method === "Runtime.exceptionThrown") {
      this.complaints.push(params.exceptionDetails.exception?.description);
    } else if (method === "Log.entryAdded" && params.entry.level === "error") {
      this.complaints.push(params.entry.text);
    } else if (method === "Network.requestWillBeSent" && params.type !== "Document") {
      if (!params.request.url.startsWith("data:")) this.complaints.push(params.request.url);
    }
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#tab })}\0`);
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (error) reject(new Error(`${method}: ${error.message}`));
        else resolve(result);
      };
      const timer = setTimeout(settle, PATIENCE_MILLIS, { error: { message: "no answer" } });
      this.#waiting.set(id, settle);
    });
  }

  /** Calls a function inside the page, and returns its result. */
  async evaluate(action, ...values) {
    const expression = `(${action})(...${JSON.stringify(values)})`;
    const request = { expression, returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", request);
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  async until(condition, ...values) {
    const deadline = Date.now() + PATIENCE_MILLIS;
    while (!(await this.evaluate(condition, ...values))) {
      if (Date.now() > deadline) throw new Error(`this never came true: ${condition}`);
      await sleep(20);
    }
  }

  async open(url, { width, height, mobile }) {
    const metrics = { width, height, mobile, deviceScaleFactor: 1 };
    await this.send("Emulation.setDeviceMetricsOverride", metrics);
    await this.send("Emulation.setTouchEmulationEnabled", { enabled: mobile });
    this.complaints = [];
    await this.send("Page.navigate", { url });
    await this.until((it) => location.href === it && document.readyState === "complete", url);
  }

  async press(...keys) {
    for (const key of keys) {
      for (const type of ["keyDown", "keyUp"]) await this.send("Input.dispatchKeyEvent", { type, key });
    }
  }

  /** The point that is `across` of the way over an element. */
  #pointOn(selector, across) {
    const locate = (selector, across) => {
      const element = document.querySelector(selector);
      element.scrollIntoView({ block: "nearest" });
      const { left, top, width, height } = element.getBoundingClientRect();
      return { x: left + width * across, y: top + height / 2 };
    };
    return this.evaluate(locate, selector, across);
  }

  async click(selector, across = 0.5) {
    const click = { ...(await this.#pointOn(selector, across)), button: "left", clickCount: 1 };
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...click });
    }
  }

  async tap(selector) {
    const touchPoints = [await this.#pointOn(selector, 0.5)];
    await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async close() {
    // Chromium quits when its pipe closes.
    this.#process.stdio[3].end();
    await this.#exited;
  }
}
