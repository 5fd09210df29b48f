// What a page shows, against what `show` prints.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Chromium } from "./chromium.mjs";

const DESKTOP = { width: 1280, height: 800, mobile: false };
const PHONE = { width: 360, height: 700, mobile: true };

const binary = process.argv[2];
const samples = fileURLToPath(new URL("../../replays", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "replay2048-browser-"));
const browser = await Chromium.start(join(scratch, "profile"));
const tally = { passed: 0, failed: 0 };
let pages = 0;

const run = (args, input) => execFileSync(binary, args, { input, encoding: "utf8", stdio: "pipe" });

function engineShows(replay, at) {
  const where = at === undefined ? [] : ["--at", String(at)];
  const { move, board, score } = JSON.parse(run(["show", replay, ...where, "--json"]));
  return { move, board, score };
}

async function open(replay, { options = [], fragment = "", screen = DESKTOP } = {}) {
  const page = join(scratch, `${++pages}.html`);
  run(["convert", replay, page, ...options]);
  await browser.open(pathToFileURL(page).href + fragment, screen);
}

/** Runs in the page. It reads whatever is on top in the middle of each cell, as an eye would. */
async function readScreen() {
  await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
  document.getElementById("board").scrollIntoView({ block: "nearest" });
  const rows = new Map();
  for (const cell of document.getElementById("cells").children) {
    const { left, top, width, height } = cell.getBoundingClientRect();
    const tile = document.elementFromPoint(left + width / 2, top + height / 2);
    rows.set(top, [...(rows.get(top) ?? []), tile.matches(".tile") ? Number(tile.innerText) : 0]);
  }
  const number = (id) => Number(document.getElementById(id).innerText.replaceAll(",", ""));
  return { move: number("move"), board: [...rows.values()], score: number("score") };
}

const textOf = (id) => browser.evaluate((id) => document.getElementById(id).textContent, id);
const untilMove = (at) =>
  browser.until((at) => document.getElementById("move").innerText === at, at.toLocaleString("en-US"));

async function expectMove(replay, at) {
  assert.deepEqual(await browser.evaluate(readScreen), engineShows(replay, at));
}

async function expectNoOverflow() {
  assert.equal(await browser.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  const spilling = await browser.evaluate(() => {
    const tiles = [...document.querySelectorAll("#tiles .tile")];
    return tiles.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent);
  });
  assert.deepEqual(spilling, []);
}

async function test(name, body) {
  try {
    await body();
    assert.deepEqual(browser.complaints, []);
    tally.passed += 1;
    console.log(`ok      ${name}`);
  } catch (error) {
    tally.failed += 1;
    console.log(`FAILED  ${name}\n${error.stack}`);
  }
}

async function testReplay(name, replay) {
  const last = engineShows(replay).move;
  const middle = Math.floor(last / 2);
  const within = (at) => Math.min(Math.max(at, 0), last);

  await test(`${name}: keys`, async () => {
    await open(replay);
    await expectMove(replay, 0);
    const presses = [
      ["ArrowLeft", 0],
      ["ArrowRight", 1],
      ["ArrowDown", 11],
      ["PageDown", 111],
      ["End", last],
      ["ArrowLeft", last - 1],
      ["5", middle],
      ["ArrowRight", middle + 1],
      ["Home", 0],
    ];
    for (const [key, at] of presses) {
      await browser.press(key);
      await expectMove(replay, within(at));
    }
  });

  await test(`${name}: scrubbing`, async () => {
    await open(replay);
    for (const across of [0.8, 0.25, 0.6]) {
      await browser.click("#scrubber", across);
      const { move } = await browser.evaluate(readScreen);
      assert.ok(Math.abs(move - across * last) <= 1 + last / 20, `${across} led to move ${move}`);
      await expectMove(replay, move);
    }
  });

  await test(`${name}: playing to the end`, async () => {
    await open(replay, { options: ["--speed", "10000"] });
    await browser.press(" ");
    await untilMove(last);
    await expectMove(replay, last);
  });

  await test(`${name}: a link to a move, on a phone`, async () => {
    await open(replay, { fragment: `#${middle}`, screen: PHONE });
    await expectMove(replay, middle);
    await browser.tap("#end");
    await untilMove(last);
    await expectMove(replay, last);
    await expectNoOverflow();
  });
}

async function testLongGame() {
  const replay = join(scratch, "long.r2048");
  run(["record", "--seed", "1", "--size", "8x8", "-o", replay], "LDRU".repeat(1500));
  await testReplay("8x8", replay);

  await test("a range keeps true move numbers and scores", async () => {
    await open(replay, { options: ["--range", "1000..3000", "--speed", "3"], fragment: "#2023" });
    assert.equal(await browser.evaluate(() => document.getElementById("speed").value), "3");
    const presses = [["ArrowRight", 2024], ["ArrowRight", 2025], ["End", 3000], ["Home", 1000]];
    for (const [key, at] of presses) {
      await browser.press(key);
      await expectMove(replay, at);
    }
  });

  await test("pausing stops on a true position", async () => {
    await open(replay);
    await browser.click("#play");
    await browser.until(() => Number(document.getElementById("move").innerText) >= 2);
    await browser.press(" ");
    assert.equal(await browser.evaluate(() => document.getElementById("play").ariaLabel), "Play");
    await expectMove(replay, Number(await textOf("move")));
  });

  await test("the last milestone is the move that made the largest tile", async () => {
    await open(replay);
    await browser.click("#milestones > :last-child");
    const { move, board } = await browser.evaluate(readScreen);
    const largest = Math.max(...engineShows(replay).board.flat());
    assert.ok(board.flat().includes(largest));
    assert.ok(!engineShows(replay, move - 1).board.flat().includes(largest));
    await browser.press("End", "[");
    await expectMove(replay, move);
  });
}

async function testHostileText() {
  const player = "</script><!--<img src=x onerror=document.write(1)>{{game}}";
  const note = `<script>document.write(1)</script><b>&amp; {{script}} ${"W".repeat(300)}`;
  const replay = join(scratch, "hostile.txt");
  writeFileSync(replay, `seed: 42\nplayer: ${player}\nnote: ${note}\n\nLDRU\n`);

  await test("a name and a note stay text", async () => {
    await open(replay, { screen: PHONE });
    assert.equal(await textOf("player"), player);
    assert.equal(await textOf("note"), note);
    assert.equal(await textOf("status"), "verified");
    assert.equal(await browser.evaluate(() => document.querySelectorAll("img, b").length), 0);
    await browser.press("End");
    await expectMove(replay, 4);
    await expectNoOverflow();
  });
}

try {
  const names = readdirSync(samples).filter((name) => name.endsWith(".r2048"));
  assert.ok(names.length > 0, `no replays in ${samples}`);
  for (const name of names) await testReplay(name, join(samples, name));
  await testLongGame();
  await testHostileText();
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
