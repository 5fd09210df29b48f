// Tests of the harness itself. If it missed a page's errors, the other tests would prove nothing.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { eventually, inBoth, inChromium, PHONE, serve, swipe, until } from "./rig.js";
import { TestPages } from "./rig/browsers.js";

/** Serves one page on a port of its own, and gives its address. */
async function servePage(t, html) {
  const server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "text/html", connection: "close" });
    response.end(`<!doctype html><meta name="viewport" content="width=device-width">${html}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

inBoth("errors, violations and requests to other origins are noticed", async ({ browser, t }) => {
  const other = await servePage(t, "");
  const url = await servePage(
    t,
    `<meta http-equiv="content-security-policy" content="style-src 'none'"><style>p {}</style>
    <img src="${other}"><script>console.error("logged"); throw new Error("thrown")</script>`,
  );
  const pages = new TestPages(browser);
  try {
    await pages.open(url);
    for (const pattern of [/logged/, /thrown/, /policy violation: style-src/, /another origin/]) {
      await eventually(() => pages.errors().some((text) => pattern.test(text)), pattern);
    }
    await assert.rejects(pages.assertNoErrors());
  } finally {
    await pages.close();
  }
});

inBoth("an insecure origin under a prefix reaches the server", async ({ open, serve, allow }) => {
  allow(/favicon/);
  const site = await serve({ prefix: "/games", insecure: true });
  const page = await open(`${site.url}/api/contests/lobby`);
  assert.deepEqual(await page.evaluate(() => [isSecureContext, "subtle" in crypto]), [
    false,
    false,
  ]);
  assert.equal(site.proxy.requests[0].line, "GET /games/api/contests/lobby");
});

inChromium("a swipe is made of touches", async ({ open, t }) => {
  const script = `onpointerdown = (from) => (onpointerup = (to) =>
    (document.title = [to.pointerType, Math.round(to.x - from.x), Math.round(to.y - from.y)]))`;
  const html = `<p style="height: 300px; touch-action: none"></p><script>${script}</script>`;
  const page = await open(await servePage(t, html), { screen: PHONE });
  await swipe(page, "p", "L", 60);
  await until(page, () => document.title === "touch,-60,0");
});

test("a player's game survives a server restart", async (t) => {
  const site = await serve(t);
  site.contest("spring", "--size", "3x4");
  const link = site.invite("spring", "ada");
  const before = await site.player(link);
  await before.start();
  await before.play(3);
  await site.restart();
  const after = await site.player(link);
  assert.equal(after.last.game.moves.length, 3);
  assert.equal((await after.resign()).ending, "resigned");
  assert.equal((await after.attempt()).ending, "over");
});
