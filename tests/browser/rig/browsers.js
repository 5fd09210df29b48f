// Chromium and Firefox, cut off from every host but this one, and the pages that a test opens.

import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";

import puppeteer from "puppeteer-core";

import { PATIENCE_MILLISECONDS } from "./waiting.js";

/**
 * The browsers resolve this to 127.0.0.1, but treat it as an insecure origin, like a home
 * network's.
 */
export const INSECURE_HOST = "kitchen.test";

const phone = (width, height) => ({ width, height, isMobile: true, hasTouch: true });
export const SMALL_PHONE = phone(375, 553);
export const PHONE = phone(390, 844);
export const LANDSCAPE = phone(844, 390);
export const LAPTOP = { width: 1366, height: 768 };

const BROWSERS = {
  chromium: {
    programs: ["chromium", "chromium-browser"],
    options: {
      browser: "chrome",
      pipe: true,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
        // Chromium refuses to start its sandbox as root.
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    },
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    options: {
      browser: "firefox",
      extraPrefsFirefox: {
        "network.dns.disabled": true,
        "network.dns.localDomains": INSECURE_HOST,
        "network.trr.mode": 5,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "dom.push.connection.enabled": false,
        "dom.security.https_first": false,
        // Otherwise it waits longer and longer before it reconnects a socket.
        "network.websocket.delay-failed-reconnects": false,
      },
    },
  },
};

function findOnPath(name) {
  const folders = process.env.PATH.split(delimiter);
  const paths = BROWSERS[name].programs.flatMap((program) =>
    folders.map((folder) => join(folder, program)),
  );
  return paths.find(existsSync);
}

export const isInstalled = (name) => findOnPath(name) !== undefined;

let running;

async function launch(name) {
  if (running?.name !== name) {
    await closeBrowser();
    const executablePath = findOnPath(name);
    assert.ok(executablePath, `${name} is not on PATH`);
    const options = { ...BROWSERS[name].options, executablePath, timeout: 120_000 };
    running = { name, browser: puppeteer.launch(options) };
  }
  return running.browser;
}

export async function closeBrowser() {
  const closing = running;
  running = undefined;
  await (await closing?.browser)?.close();
}

/** Runs in each page, since not every browser logs a violation where a test can see it. */
function logViolations() {
  addEventListener("securitypolicyviolation", (event) => {
    console.error(`policy violation: ${event.violatedDirective} ${event.blockedURI}`);
  });
}

/** The pages of one test, and what went wrong in them. */
export class TestPages {
  #browser;
  #contexts = [];
  #errors = [];
  #allowed = [];

  constructor(browser) {
    this.#browser = browser;
  }

  /**
   * Opens a page. The options:
   *
   *   screen       LAPTOP, PHONE, SMALL_PHONE or LANDSCAPE; in Firefox it gives only the size
   *   beside       a page whose storage to share, as another tab does
   *   prepare      a function that is given the page before it loads anything
   *   media        Chromium only: such as { "prefers-color-scheme": "dark" }
   *   javaScript   Chromium only: false turns it off
   */
  async open(url, { screen = LAPTOP, beside, prepare, media, javaScript = true } = {}) {
    const page = await (beside?.browserContext() ?? (await this.#newContext())).newPage();
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    this.#listenTo(page, new URL(url).origin);
    await page.evaluateOnNewDocument(logViolations);
    const { width, height } = screen;
    await page.setViewport(this.#browser === "chromium" ? screen : { width, height });
    if (media) {
      // Puppeteer's own call does not know `forced-colors`.
      const features = Object.entries(media).map(([name, value]) => ({ name, value }));
      await (await page.createCDPSession()).send("Emulation.setEmulatedMedia", { features });
    }
    if (!javaScript) await page.setJavaScriptEnabled(false);
    await prepare?.(page);
    await page.goto(url);
    return page;
  }

  async #newContext() {
    const context = await (await launch(this.#browser)).createBrowserContext();
    this.#contexts.push(context);
    return context;
  }

  #listenTo(page, origin) {
    const report = (text) => this.#errors.push(text);
    page.on("pageerror", (error) => report(`uncaught: ${error?.stack || error}`));
    page.on("error", (error) => report(`crashed: ${error}`));
    page.on("console", (message) => {
      if (message.type() === "error") report(`${message.text()} ${message.location().url ?? ""}`);
    });
    page.on("request", (request) => {
      const url = new URL(request.url());
      if (["data:", "blob:", "about:"].includes(url.protocol)) return;
      // A saved page must not load any other file.
      const isOwn =
        url.protocol === "file:" ? request.isNavigationRequest() : url.origin === origin;
      if (!isOwn) report(`a request to another origin: ${url}`);
    });
  }

  allow(pattern) {
    this.#allowed.push(pattern);
  }

  errors() {
    return this.#errors.filter((text) => !this.#allowed.some((pattern) => pattern.test(text)));
  }

  async assertNoErrors() {
    for (const context of this.#contexts) {
      // A round trip lets what a page has already logged arrive.
      await Promise.allSettled((await context.pages()).map((page) => page.evaluate("0")));
    }
    assert.deepEqual(this.errors(), []);
  }

  async close() {
    await Promise.allSettled(this.#contexts.map((context) => context.close()));
  }
}

/** Drags a finger from the middle of an element. `direction` is U, R, D or L. Chromium only. */
export async function swipe(page, selector, direction, pixels = 90) {
  const [across, down] = { U: [0, -1], R: [1, 0], D: [0, 1], L: [-1, 0] }[direction];
  const { x, y } = await page.$eval(selector, (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  });
  const finger = await page.touchscreen.touchStart(x, y);
  for (const part of [1 / 3, 2 / 3, 1]) {
    await finger.move(x + across * pixels * part, y + down * pixels * part);
  }
  await finger.end();
}

/** Writes NAME.png in the folder that SCREENSHOTS names, and does nothing without one. */
export async function screenshot(page, name, options = {}) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`), ...options });
}
