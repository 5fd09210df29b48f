// WebKit, which Puppeteer cannot drive, through WebKitWebDriver on a virtual display.
//
//     inWebKit("the board has a size", async ({ page, serve }) => {
//       await page.goto((await serve()).url);
//       await page.until(() => document.querySelector(".tile"));
//     });

import { spawn, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { serve } from "../rig.js";
import { scratchPath } from "./binary.js";
import { freePort } from "./ports.js";
import { eventually } from "./waiting.js";

const TEST_MILLISECONDS = 300_000;
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const ARROW_KEYS = { L: "\uE012", U: "\uE013", R: "\uE014", D: "\uE015" };

const isInstalled = ["WebKitWebDriver", "xvfb-run"].every(
  (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0,
);

class Page {
  #url;

  constructor(url) {
    this.#url = url;
  }

  async send(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(this.#url + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }

  goto(url) {
    return this.send("/url", { url });
  }

  evaluate(action, ...args) {
    return this.send("/execute/sync", { script: `return (${action})(...arguments)`, args });
  }

  until(action, ...args) {
    return eventually(() => this.evaluate(action, ...args), String(action));
  }

  /** Waits until an element is in sight, with text that matches. */
  sees(selector, pattern = /(?:)/) {
    const shows = (selector, source) =>
      [...document.querySelectorAll(selector)].some(
        (element) => element.offsetHeight > 0 && new RegExp(source, "s").test(element.textContent),
      );
    return eventually(
      () => this.evaluate(shows, selector, pattern.source),
      `${selector} ${pattern}`,
    );
  }

  async #find(selector) {
    return (await this.send("/element", { using: "css selector", value: selector }))[ELEMENT];
  }

  async click(selector) {
    await this.send(`/element/${await this.#find(selector)}/click`, {});
  }

  async type(selector, text) {
    await this.send(`/element/${await this.#find(selector)}/value`, { text });
  }

  /** Presses the arrow keys for these letters, such as "LDRU". */
  press(directions) {
    const actions = [...directions].flatMap((direction) =>
      ["keyDown", "keyUp"].map((type) => ({ type, value: ARROW_KEYS[direction] })),
    );
    return this.send("/actions", { actions: [{ type: "key", id: "keys", actions }] });
  }

  /** As `screenshot` in `browsers.js`. */
  async screenshot(name) {
    const folder = process.env.SCREENSHOTS;
    if (folder)
      writeFileSync(join(folder, `${name}.png`), await this.send("/screenshot"), "base64");
  }
}

export function inWebKit(name, body) {
  if (process.env.BROWSERS && !process.env.BROWSERS.split(",").includes("webkit")) return;
  const skip = !isInstalled && "WebKitWebDriver or xvfb-run is not installed";
  test(`${name} (webkit)`, { skip, timeout: TEST_MILLISECONDS }, async (t) => {
    const port = await freePort();
    const env = {
      PATH: process.env.PATH,
      HOME: scratchPath("home"),
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
      // As Chromium's, its sandbox does not start as root in a container.
      ...(process.getuid() === 0 && { WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1" }),
    };
    const command = ["-a", "-s", "-screen 0 1366x900x24", "WebKitWebDriver", `--port=${port}`];
    // It has a process group of its own, so that the display and the browser end with it.
    const driver = spawn("xvfb-run", command, { env, detached: true, stdio: "ignore" });
    t.after(() => process.kill(-driver.pid));
    const root = new Page(`http://127.0.0.1:${port}`);
    await eventually(() => root.send("/status"), "WebKit's driver");
    const { sessionId } = await root.send("/session", { capabilities: {} });
    const page = new Page(`http://127.0.0.1:${port}/session/${sessionId}`);
    try {
      await body({ page, serve: (options) => serve(t, options), t });
    } finally {
      await page.send("", undefined, "DELETE");
    }
  });
}
