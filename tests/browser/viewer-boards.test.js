// The positions that a page shows, against what `show` prints.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";

import { PHONE, inBoth, inChromium, sample, swipe, until } from "./rig.js";
import { textOf } from "./rig/page.js";
import {
  edited,
  expectFit,
  expectMove,
  isPlaying,
  longGame,
  moveOf,
  onGraph,
  pageOf,
  positionOf,
  textsOf,
  untilMove,
  untilPast,
} from "./viewer-support.js";

const long = longGame(6000);
const samples = readdirSync(sample()).filter((name) => name.endsWith(".r2048"));
assert.ok(samples.length > 0);

for (const [name, replay] of [...samples.map((file) => [file, sample(file)]), ["8x8", long]]) {
  const last = positionOf(replay).move;
  const middle = Math.floor(last / 2);
  const url = pageOf(replay, "--speed", 10_000);
  const inBrowsers = replay === long ? inBoth : inChromium;

  inBrowsers(`${name}: keys, the graph and playing to the end`, async ({ open }) => {
    const page = await open(url);
    await expectMove(page, replay, 0);
    const presses = [
      ["ArrowLeft", 0],
      ["ArrowRight", 1],
      ["ArrowUp", 11],
      ["PageUp", 111],
      ["End", last],
      ["ArrowLeft", last - 1],
      ["5", middle],
      ["ArrowRight", middle + 1],
      ["Home", 0],
    ];
    for (const [key, at] of presses) {
      await page.keyboard.press(key);
      await expectMove(page, replay, Math.min(at, last));
    }
    for (const share of [0.8, 0.25, 0.6]) {
      await page.mouse.click(...(await onGraph(page, share)));
      const move = await moveOf(page);
      assert.ok(Math.abs(move - share * last) <= 1 + last / 100, `${share} led to move ${move}`);
      await expectMove(page, replay, move);
    }
    await page.keyboard.press(" ");
    await untilMove(page, last);
    await expectMove(page, replay, last);
    assert.equal(await isPlaying(page), false);
  });

  inChromium(`${name}: a link to a move, on a phone`, async ({ open }) => {
    const page = await open(`${url}#${middle}`, { screen: PHONE });
    await expectMove(page, replay, middle);
    await page.tap("#end");
    await untilMove(page, last);
    await expectMove(page, replay, last);
    await expectFit(page, PHONE);
  });
}

inChromium("an excerpt says so, and keeps true move numbers and scores", async ({ open }) => {
  const page = await open(`${pageOf(long, "--range", "1000..3000", "--speed", 3)}#2023`);
  assert.deepEqual(await textsOf(page, ".labels > *"), ["Whole game: score verified", "Excerpt"]);
  assert.equal(await textOf(page, "#speed"), "3×");
  const presses = [
    ["ArrowRight", 2024],
    ["ArrowRight", 2025],
    ["Home", 1000],
    ["End", 3000],
  ];
  for (const [key, at] of presses) {
    await page.keyboard.press(key);
    await expectMove(page, long, at);
  }
  const outcome = "An excerpt, from move 1,000 to 3,000 of a game of 6,000 moves.";
  assert.equal(await textOf(page, "#caption"), outcome);
});

inBoth("pausing stops on a true position", async ({ open }) => {
  const page = await open(pageOf(long));
  await page.click("#play");
  await untilPast(page, 1);
  await page.keyboard.press(" ");
  assert.equal(await isPlaying(page), false);
  await expectMove(page, long, await moveOf(page));
});

inChromium("a finger taps, swipes and drags", async ({ open }) => {
  const page = await open(`${pageOf(long)}#50`, { screen: PHONE });
  await swipe(page, "#board", "R");
  await untilMove(page, 51);
  await page.tap("#board");
  await untilPast(page, 52);
  const finger = await page.touchscreen.touchStart(...(await onGraph(page, 0.2)));
  await finger.move(...(await onGraph(page, 0.5)));
  await untilPast(page, 2950);
  await finger.end();
  assert.equal(await isPlaying(page), false);
  assert.ok((await moveOf(page)) < 3050);
});

inChromium("tiles move by transforms alone, and not under reduced motion", async ({ open }) => {
  const animated = async (media) => {
    const page = await open(`${pageOf(long)}#50`, { media });
    return page.evaluate(() => {
      document.getElementById("forward").click();
      const frames = document
        .getAnimations()
        .flatMap((animation) => animation.effect.getKeyframes());
      const timing = ["offset", "computedOffset", "easing", "composite"];
      return [...new Set(frames.flatMap(Object.keys))].filter((key) => !timing.includes(key));
    });
  };
  assert.deepEqual(await animated({ "prefers-reduced-motion": "no-preference" }), ["transform"]);
  assert.deepEqual(await animated({ "prefers-reduced-motion": "reduce" }), []);
});

inBoth("merged and new tiles are not seen until the slide has ended", async ({ open }) => {
  const page = await open(`${pageOf(long)}#50`);
  for (let at = 50; at < 54; at++) {
    const seen = await page.evaluate(() => {
      document.getElementById("forward").click();
      for (const animation of document.getAnimations()) animation.currentTime = 0;
      const tiles = [...document.querySelectorAll("#board .tile")];
      return tiles
        .filter((element) => element.getBoundingClientRect().width > 0)
        .map((element) => element.textContent);
    });
    const before = positionOf(long, at).board.flat().filter(Boolean).map(String);
    assert.deepEqual(seen.sort(), before.sort());
  }
});

inChromium("250,000 moves and 10,000 bookmarks need few elements", async ({ open }) => {
  const game = longGame(250_000);
  const bookmarks = Array.from({ length: 10_000 }, (_, index) => ({
    move: 25 * index,
    note: `#${index}`,
  }));
  const page = await open(`${pageOf(edited(game, { bookmarks }), "--speed", 10_000)}#224975`);
  await expectMove(page, game, 224_975);
  assert.equal(await textOf(page, "#bookmarks [aria-current=true]"), "Move 224,975 #8999");
  await until(page, () => document.querySelector("#bookmark-pins .pin"));
  assert.ok((await page.$$eval("*", (elements) => elements.length)) < 600);
  await page.keyboard.press(" ");
  await untilMove(page, 250_000);
  await expectMove(page, game, 250_000);
});
