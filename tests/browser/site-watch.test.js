// Watching a game as it is played.

import assert from "node:assert/strict";

import { inBoth, inChromium, LANDSCAPE, LAPTOP, runJson, SMALL_PHONE, until } from "./rig.js";
import { tilesOf, untilText } from "./rig/page.js";

const untilMoves = (page, moves) =>
  until(page, (wanted) => document.getElementById("moves").textContent === wanted, `${moves}`);
async function begin(site, ...terms) {
  const address = site.contest("spring", ...terms);
  const link = site.invite("spring", "<i>ada");
  const ada = await site.player(link);
  const { commitment } = await ada.start();
  return { address, link, ada, watch: `${site.url}/w/${commitment}` };
}

inBoth(
  "a game is watched from the list of contests to its seal",
  async ({ open, serve, allow }) => {
    allow(/WebSocket|ws:\/\//);
    const site = await serve({ prefix: "/games", insecure: true });
    const page = await open(`${site.url}/contests`);
    const { link, ada, watch } = await begin(site, "--size", "4x5", "--listed");
    await untilText(page, "#playing", "<i>ada");
    await page.click("#playing a");
    await untilMoves(page, 0);
    assert.equal(await page.evaluate(() => location.href), watch);
    assert.equal(await page.$eval("h1", (element) => element.textContent), "<i>ada");

    site.proxy.cut({ stayDown: true });
    await untilText(page, "#state", "Reconnecting");
    await ada.play(30);
    site.proxy.restore();
    await untilMoves(page, 30);
    for (const moves of [31, 32, 33]) {
      await ada.play(1);
      await untilMoves(page, moves);
    }
    const again = await site.player(link);
    assert.deepEqual(await tilesOf(page), again.last.game.board.flat());

    const { id } = await again.resign();
    await untilText(page, "#state", "Resigned");
    await page.click("#sealed");
    await until(page, (url) => location.href.startsWith(url), `${site.url}/g/${id}`);
    assert.deepEqual(site.proxy.strays, []);
  },
);

inChromium("a player who has left is not called live", async ({ open, serve }) => {
  const site = await serve();
  const { link, ada, watch } = await begin(site);
  const page = await open(watch);
  await untilText(page, "#state", "Live");
  ada.leave();
  await untilText(page, "#state", "The player has left");
  await site.player(link);
  await untilText(page, "#state", "Live");
});

inChromium("a silent line is not live, and the end that it missed is shown", async (rig) => {
  rig.allow(/WebSocket|ws:\/\//);
  const site = await rig.serve({ prefix: "" });
  const { ada, watch } = await begin(site);
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      // The test decides when the line has been silent for too long.
      const after = setTimeout;
      window.setTimeout = (act, delay) =>
        delay === 14_000 ? void (window.giveUp = act) : after(act, delay);
    });
  const page = await rig.open(watch, { prepare });
  await untilText(page, "#state", "Live");
  site.proxy.stall();
  await ada.play(20);
  const { id } = await ada.resign();
  await page.evaluate(() => window.giveUp());
  await untilText(page, "#state", "The connection was lost");
  site.proxy.restore();
  await untilText(page, "#state", "Resigned");
  await untilMoves(page, 20);
  const file = await (await fetch(`${site.direct}/g/${id}.r2048`)).arrayBuffer();
  assert.deepEqual(await tilesOf(page), runJson(["show", "-"], Buffer.from(file)).board.flat());
});

inChromium("under a delay, nothing is shown early", async ({ open, serve }) => {
  const { address, ada, watch } = await begin(await serve(), "--watch", "delay:600");
  await ada.play(5);
  const page = await open(address);
  await untilText(page, "#playing", "Watch");
  assert.equal(await page.$("#playing .tile, #playing .progress"), null);
  await page.goto(watch);
  await untilText(page, "#state", "Watchers are 10 minutes behind");
  assert.deepEqual(await tilesOf(page), Array(16).fill(0));
});

inChromium("a delayed game appears, and its delay is shown", async ({ open, serve }) => {
  const { ada, watch } = await begin(await serve(), "--watch", "delay:1");
  const page = await open(watch);
  await ada.play(5);
  await untilMoves(page, 5);
  await untilText(page, "#state", "Watching 1 second behind");
});

inChromium("where watching is off, the pages say so", async ({ open, serve }) => {
  const { address, watch } = await begin(await serve(), "--watch", "off");
  const page = await open(address);
  await untilText(page, "#playing", "<i>ada");
  assert.equal(await page.$("#playing a, #playing .tile"), null);
  await untilText(page, "#terms", "No one sees a game until it has ended");
  await page.goto(watch);
  await untilText(page, "h1", "cannot be watched");
});

inChromium("the board, figures and link fit one screen", async ({ open, serve }) => {
  const { ada, watch } = await begin(await serve(), "--size", "6x4");
  const page = await open(watch);
  await untilMoves(page, 0);
  await ada.resign();
  await untilText(page, "#state", "Resigned");
  for (const { width, height } of [SMALL_PHONE, LANDSCAPE, LAPTOP]) {
    await page.setViewport({ width, height });
    const boxes = await page.$$eval("#board, #sealed, .figures", (parts) =>
      parts.map((element) => element.getBoundingClientRect().toJSON()),
    );
    assert.ok(
      boxes.every((box) => box.right <= width && box.bottom <= height),
      `${width}`,
    );
    assert.ok(boxes[1].height > height / 2, `the board is large at ${width}`);
  }
});
