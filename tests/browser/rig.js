// The browser tests' harness: real browsers, the real binary and its real server.
//
//     inBoth("a move is dealt", async ({ open, serve }) => {
//       const site = await serve();
//       site.contest("spring", "--attempts", "2");
//       const page = await open(site.invite("spring", "ada"), { screen: PHONE });
//       await until(page, (id) => document.getElementById(id), "board");
//     });
//
// `inChromium(name, body)` runs a test in Chromium, and `inBoth` in Firefox too. A test fails if a
// page throws, logs an error, breaks its content security policy or asks another origin for
// anything. The body is given the following. Whatever they start is stopped when the test ends:
//
//   open(url, options)   a Puppeteer page with storage of its own; see `rig/browsers.js`
//   serve(options)       a server, perhaps behind a proxy or at an insecure origin; `rig/site.js`
//   allow(pattern)       lets errors that match pass, such as those of a connection that was cut
//   browser              "chromium" or "firefox"
//   t                    the context of `node:test`
//
// `rig/webkit.js` runs tests in WebKit.
//
// In the environment, BROWSERS=chromium (or firefox, or webkit) picks one browser, and SCREENSHOTS=DIR keeps
// the pictures that tests take.

import { after, test } from "node:test";

import { closeBrowser, isInstalled, TestPages } from "./rig/browsers.js";
import { Site } from "./rig/site.js";

export { run, runJson, sample, scratchPath } from "./rig/binary.js";
export { LANDSCAPE, LAPTOP, PHONE, SMALL_PHONE, screenshot, swipe } from "./rig/browsers.js";
export { eventually, until } from "./rig/waiting.js";

/** This timeout is only there to end a test that hangs. */
const TEST_MILLISECONDS = 300_000;
const chosen = process.env.BROWSERS?.split(",") ?? ["chromium", "firefox"];
let unfinished = 0;

export function inChromium(name, body) {
  register("chromium", name, body);
}

export function inBoth(name, body) {
  register("chromium", name, body);
  // Firefox's tests go last, so that each browser starts once and only one is open at a time.
  queueMicrotask(() => register("firefox", name, body));
}

/** Starts a server for a test that needs no browser. */
export async function serve(t, options) {
  const site = new Site();
  t.after(() => site.stop());
  await site.open(options);
  return site;
}

function register(browser, name, body) {
  if (!chosen.includes(browser)) return;
  const skip = browser === "firefox" && !isInstalled(browser) && "Firefox is not installed";
  if (!skip) unfinished += 1;
  test(`${name} (${browser})`, { skip, timeout: TEST_MILLISECONDS }, async (t) => {
    const pages = new TestPages(browser);
    try {
      await body({
        open: (url, options) => pages.open(url, options),
        serve: (options) => serve(t, options),
        allow: (pattern) => pages.allow(pattern),
        browser,
        t,
      });
      await pages.assertNoErrors();
    } catch (error) {
      for (const text of pages.errors()) t.diagnostic(text);
      throw error;
    } finally {
      await pages.close();
      if (--unfinished === 0) await closeBrowser();
    }
  });
}

// If a name pattern leaves some tests out, `unfinished` never reaches 0.
after(closeBrowser);
