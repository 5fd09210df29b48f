// Study: the viewer's figures and explanations, practice, and puzzles.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { CONNECTION_ERRORS, playMoves, sees, signedIn, type } from "./play-support.js";
import { LANDSCAPE, PHONE, SMALL_PHONE, inBoth, inChromium, runJson, sample } from "./rig.js";
import { follow, outOfSight, textOf, tilesOf } from "./rig/page.js";
import {
  boxesOf,
  edited,
  expectApart,
  expectFit,
  moveOf,
  onGraph,
  pageOf,
  positionOf,
  textsOf,
  untilMove,
} from "./viewer-support.js";

const NAMES = { U: "up", R: "right", D: "down", L: "left" };
const game = sample("daily.r2048");
const { marks } = runJson(["analyze", game]);
const worst = marks.reduce((one, other) => (other.share_lost > one.share_lost ? other : one));

const rowsOf = (board) => board.map((row) => row.join(" ")).join("/");

inBoth("any move has the terminal's figures, and a mark its explanation", async (rig) => {
  const page = await rig.open(`${await (await rig.serve({ prefix: "/games" })).upload(game)}#20`);
  const { directions } = runJson(["analyze", "--board", rowsOf(positionOf(game, 20).board)]);
  await sees(page, "#outlooks", /Points to come/);
  assert.deepEqual(
    await textsOf(page, "#outlooks td:nth-child(3)"),
    directions.map(({ points }) => points?.toLocaleString("en") ?? "–"),
  );

  await sees(page, "#review-figures");
  await page.keyboard.press("Home");
  for (const mark of marks.slice(0, 2)) {
    await page.click("#next-mark");
    assert.equal(await moveOf(page), mark.move - 1);
  }
  await page.click("#previous-mark");
  assert.equal(await moveOf(page), marks[0].move - 1);
  await page.click("#worst");
  assert.deepEqual(
    [await moveOf(page), await textOf(page, "#why")],
    [worst.move - 1, worst.why.text],
  );
  await page.click("#variations button:last-child");
  const { slid, spawn } = worst.why.best_line[1];
  slid[spawn.row][spawn.column] = spawn.tile;
  assert.deepEqual(await tilesOf(page, "#variations .better"), slid.flat());
});

inBoth("a saved page carries its review", async ({ open }) => {
  const page = await open(pageOf(game, "--review"));
  await page.keyboard.press("m");
  assert.equal(await textOf(page, "#why"), worst.why.text);
  await sees(page, "#outlooks .best", new RegExp(NAMES[worst.best]));
});

inChromium("a review comes through a line that was lost for long", async (rig) => {
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      const [request, after] = [fetch, setTimeout];
      window.failures = 0;
      window.fetch = (link, options) =>
        /reviews/.test(link) && window.failures++ < 20 ? Promise.reject() : request(link, options);
      window.setTimeout = (act, delay) => after(act, delay <= 10_000 ? Math.min(delay, 20) : delay);
    });
  await sees(
    await rig.open(await (await rig.serve()).upload(game), { prepare }),
    "#review-figures",
  );
});

inChromium("on a phone, the viewer keeps one's place, and a long note can be read", async (rig) => {
  const note = "A long note. ".repeat(40).trim();
  const url = await (await rig.serve()).upload(edited(game, { bookmarks: [{ move: 30, note }] }));
  const page = await rig.open(`${url}#30`, { screen: SMALL_PHONE });
  await sees(page, "#review-figures");
  const hasEnded = () =>
    page.$eval("#ending", (it) => getComputedStyle(it).visibility === "visible");
  assert.equal(await hasEnded(), false);
  for (const screen of [LANDSCAPE, PHONE, SMALL_PHONE]) {
    await page.setViewport(screen);
    await expectFit(page, screen);
  }
  assert.ok((await boxesOf(page, "#review-pins .pin")).every(({ width }) => width >= 18));

  const [x, y] = await onGraph(page, 0.8);
  const finger = await page.touchscreen.touchStart(x, y);
  for (const up of [10, 40, 80, 120]) await finger.move(x + 2, y - up);
  await finger.end();
  await page.$eval("#status", (link) => link.click());
  assert.deepEqual([await moveOf(page), new URL(page.url()).hash], [30, "#30"]);

  await page.$eval("#more", (button) => button.click());
  assert.ok(await page.$eval("#caption", (it) => it.scrollHeight <= it.clientHeight + 1));
  await page.$eval("#end", (button) => button.click());
  assert.equal(await hasEnded(), true);
});

inBoth("any move can be tried again, with undo, hints and an editor", async ({ open, serve }) => {
  const site = await serve({ prefix: "/games" });
  const page = await open(`${await site.upload(game)}#${worst.move - 1}`);
  await follow(page, "#try");
  const board = worst.why.board.flat();
  assert.deepEqual(await tilesOf(page), board);
  await page.click("#hint");
  await sees(page, "#outlooks .best", new RegExp(NAMES[worst.best]));
  await type(page, worst.best);
  await page.reload();
  assert.equal(await textOf(page, "#moves"), "1");
  await page.click("#undo");
  assert.deepEqual(await tilesOf(page), board);

  await page.click("#edit");
  await page.click("#clear");
  await page.click("#edited");
  await sees(page, "#editor-refusal", /No move can be made/);
  await page.click("#tiles [data-exponent='10']");
  for (const cell of [1, 2]) await page.click(`#cells :nth-child(${cell})`);
  await follow(page, "#edited");
  await type(page, "L");
  assert.equal(await textOf(page, "#score"), "2,048");

  await page.type("[name=board]", "2 4/3 0");
  await follow(page, ".fields button");
  await sees(page, "#refusal", /That board cannot be read.*3/);
  assert.deepEqual(site.proxy.strays, []);
});

inChromium("one's marks come back as puzzles, but not during a ranked game", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  const site = await rig.serve();
  const link = site.member("ada");
  const page = await signedIn(rig.open, link, "ada", { screen: PHONE });
  const headers = { authorization: `Bearer ${link.split("#")[1]}` };
  await fetch(`${site.direct}/api/me/history`, {
    method: "POST",
    headers,
    body: readFileSync(game),
  });
  await page.goto(`${site.url}/puzzles`);
  await sees(page, "#task", /Which move is best/);
  assert.deepEqual(await tilesOf(page), worst.why.board.flat());
  await type(page, worst.best);
  await sees(page, "#task", new RegExp(`^Yes, ${NAMES[worst.best]} is best`));
  await sees(page, "#variations");
  const source = await page.$eval("#source", (link) => link.href);

  await page.goto(`${site.url}/`);
  await sees(page, "#game-controls");
  await playMoves(page, 1);
  await page.goto(source);
  await sees(page, "#no-review", /your game in Free play 4x4/);
  assert.equal(await page.$("#study"), null);
  await page.goto(`${site.url}/practice`);
  await follow(page, "main .button");
  await sees(page, "#game-moves", /^1$/);
});

inChromium("a stray swipe is given up in one tap, and a real game in two", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  const site = await rig.serve();
  const link = site.member("ada");
  const page = await signedIn(rig.open, link, "ada", { screen: PHONE });
  const player = await site.playerFor(link, "lobby");
  await player.start();
  await player.play(1);
  await page.goto(`${await site.upload(game)}#worst`);
  await sees(page, "#give-up");
  assert.deepEqual(await outOfSight(page, "#no-review, #controls"), []);
  await follow(page, "#give-up");
  await untilMove(page, worst.move - 1);

  const again = await site.playerFor(link, "lobby");
  await again.start();
  await again.play(21);
  await page.goto(`${site.url}/practice`);
  page.once("dialog", (dialog) => dialog.dismiss());
  await page.click("#give-up");
  await sees(page, "#give-up:enabled");
  page.once("dialog", (dialog) => dialog.accept());
  await follow(page, "#give-up");
  await sees(page, "#hint");
});

inChromium("the caption gives the final score, and says that the review is coming", async (rig) => {
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      const request = fetch;
      const waiting = () =>
        Response.json({ ahead: 0, done: 0, moves: 9, solving: 0.5 }, { status: 202 });
      window.fetch = async (link, options) =>
        /reviews/.test(link) && !window.isSolved ? waiting() : request(link, options);
    });
  const page = await rig.open(await (await rig.serve()).upload(game), { screen: PHONE, prepare });
  await sees(page, "#caption", /Working out perfect play/);
  assert.equal(
    await textOf(page, "#caption b"),
    `${positionOf(game).score.toLocaleString("en")} points`,
  );
  await page.evaluate(() => (window.isSolved = true));
  await sees(page, "#review-figures");
  assert.doesNotMatch(await textOf(page, "#caption"), /Reviewing/);
});

inChromium("at twice the size of text, no control covers another", async ({ open, serve }) => {
  const site = await serve();
  const link = site.member("Maximiliane Oberhauser");
  const { page: sealed } = await (await site.playerFor(link, "lobby")).attempt(50);
  const prepare = async (page) => {
    const fontSizes = { standard: 32, fixed: 26 };
    await (await page.createCDPSession()).send("Page.setFontSizes", { fontSizes });
  };
  const page = await signedIn(open, link, "Max.*", { screen: PHONE, prepare });
  const paths = [
    "/",
    "/c/lobby",
    "/contests",
    "/top/4x4",
    "/you",
    "/me",
    "/practice",
    "/open",
    sealed,
  ];
  for (const path of paths) {
    await page.goto(site.url + path);
    if (path === "/") await sees(page, "#game-controls");
    const controls = "button, .button, .tabs a, .masthead a, .figures > div, .board, [type=search]";
    expectApart((await boxesOf(page, controls)).filter(({ width }) => width > 0));
    const spilling = await page.$$eval(`html, ${controls}`, (all) =>
      all
        .filter((it) => it.scrollWidth > it.clientWidth + 1)
        .map((it) => it.outerHTML.slice(0, 60)),
    );
    assert.deepEqual(
      [path, spilling, await page.evaluate(() => innerWidth)],
      [path, [], PHONE.width],
    );
  }
});
