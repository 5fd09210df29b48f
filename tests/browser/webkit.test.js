// The site in WebKit, which is what every browser on an iPhone runs.

import assert from "node:assert/strict";

import { run, sample } from "./rig.js";
import { inWebKit } from "./rig/webkit.js";

const hasEnded = () => !document.getElementById("result").hidden;
const sizesOf = (selector) =>
  [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect().width);

inWebKit("a guest plays through cleared storage and a stall, and keeps the game", async (rig) => {
  const { page } = rig;
  const site = await rig.serve({ prefix: "/games" });
  await page.goto(`${site.url}/?size=2x4`);
  await page.sees("#game-status", /Swipe/);
  const [board, tile] = await page.evaluate(sizesOf, "#game-board, #game-board .tile");
  assert.ok(board > 300 && tile > board / 5, `${board} and ${tile} pixels`);
  await page.press("LDRU");
  await page.sees("#game-moves", /^[1-4]$/);
  await page.screenshot("webkit-front");

  await page.goto(`${site.url}/contests`);
  await page.evaluate(() => localStorage.clear());
  await page.goto(`${site.url}/?size=2x4`);
  await page.sees("#game-moves", /^[1-4]$/);
  site.proxy.stall();
  await page.press("LDRU");
  await page.sees("#game-status", /Waiting for the referee|Trying again/);
  site.proxy.restore();
  while (!(await page.evaluate(hasEnded))) await page.press("LDRU");

  await page.sees("#result-loss", /How it ended/);
  await page.type("#keep-name", "张伟");
  await page.click("#keep-submit");
  await page.sees("#result-facts", /Rank 1 of 1/);
  await page.screenshot("webkit-result");
  await page.click("#kept-page");
  await page.sees("#tile-rates", /100%/);
  await page.sees("h1", /^张伟$/);
});

inWebKit("a replay is opened, studied and tried again", async ({ page, serve }) => {
  const site = await serve();
  await page.goto(`${site.url}/open`);
  await page.sees("fieldset:enabled");
  await page.type("#replay", run(["share", sample("daily.r2048")]).trim());
  await page.click("#upload .primary");
  await page.sees("#review-figures");
  await page.click("#worst");
  await page.sees("#variations", /Played: \w+.*Better: \w+/);
  await page.screenshot("webkit-viewer");
  await page.click("#try");
  await page.sees("#practice .tile");
  await page.click("#hint");
  await page.sees("#glance .best", /%/);
});

inWebKit("a contest is played by invitation, and watched", async ({ page, serve }) => {
  const site = await serve();
  site.contest("spring");
  await page.goto(site.invite("spring", "ada"));
  await page.sees("#start");
  await page.click("#start");
  await page.sees("#game-controls");
  await page.press("LDRU");
  await page.sees("#game-moves", /^[1-4]$/);
  await page.click("#resign");
  await page.click("#resign-confirm");
  await page.sees("#result[data-tone=good]", /Resigned/);

  const bo = await site.player(site.invite("spring", "bo"));
  const { commitment } = await bo.start();
  await page.goto(`${site.url}/w/${commitment}`);
  await bo.play(5);
  await page.sees("#moves", /^5$/);
});
