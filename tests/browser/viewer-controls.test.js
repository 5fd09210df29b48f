// The viewer's keys, address, notes and marks.

import assert from "node:assert/strict";

import { SMALL_PHONE, inBoth, inChromium, sample, until } from "./rig.js";
import { textOf, untilText } from "./rig/page.js";
import {
  boxesOf,
  edited,
  expectApart,
  expectFit,
  isPlaying,
  longGame,
  moveOf,
  pageOf,
  positionOf,
  readScreen,
  textsOf,
  untilMove,
  untilPast,
} from "./viewer-support.js";

const POEM = "one\ntwo\nthree\nfour\nfive\nsix\nseven";
const bookmarks = [
  { move: 2, note: POEM },
  ...[3000, 3001, 3002, 3003, 3004, 3005, 5000].map((move) => ({ move, note: `at ${move}` })),
];
const game = edited(longGame(6000), { bookmarks });
const url = pageOf(game);

const untilAddress = (page, at) => until(page, (hash) => location.hash === hash, `#${at}`);
const setAddress = (page, hash) => page.evaluate((hash) => (location.hash = hash), hash);

inBoth("the address follows play, and adds nothing to the history", async ({ open }) => {
  const page = await open(`${url}#100`);
  const entries = await page.evaluate(() => history.length);
  await page.keyboard.press(" ");
  await until(page, () => Number(location.hash.slice(1)) > 102);
  await page.keyboard.press(" ");
  await untilAddress(page, await moveOf(page));
  assert.equal(await page.evaluate(() => history.length), entries);
});

inBoth("the address accepts thousands separators and punctuation", async ({ open }) => {
  const page = await open(`${url}#3,749`);
  assert.equal(await moveOf(page), 3749);
  const written = { "#1.001": 1001, "#1 002": 1002, "#1%2C003": 1003, "#1004.": 1004, "#0": 0 };
  for (const [hash, at] of Object.entries(written)) {
    await setAddress(page, hash);
    await untilMove(page, at);
  }
  for (const hash of ["#1.5", "#%", "#verdict"]) {
    assert.equal(await moveOf(await open(url + hash)), 0);
  }
});

inChromium("a link to a move outside the page shows a notice", async ({ open }) => {
  const page = await open(`${pageOf(game, "--range", "1000..3500")}#9999`);
  assert.equal(
    await textOf(page, ".notice"),
    "There is no move 9,999 here. This is the last, 3,500.",
  );
  await untilAddress(page, 3500);
  await setAddress(page, "#7");
  await untilText(page, ".notice", "There is no move 7 here. This is the first, 1,000.");
  await setAddress(page, `#${"9".repeat(400)}`);
  await untilText(page, ".notice", "There is no such move here.");
});

inBoth("Space plays after the speed was chosen, and does not flicker if held", async ({ open }) => {
  const page = await open(url);
  const isMenuOpen = () => page.$eval("#speeds", (element) => !element.hidden);
  await page.click("#speed");
  await page.click("#speeds [value='2']");
  await page.keyboard.press(" ");
  assert.deepEqual([await isPlaying(page), await isMenuOpen()], [true, false]);

  await page.focus("#speed");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await textOf(page, "#speed"), "0.25×");
  await page.keyboard.press(" ");
  assert.deepEqual([await isPlaying(page), await isMenuOpen()], [false, false]);

  for (const [selector, key] of [
    ["#caption", " "],
    ["#play", " "],
    ["#play", "Enter"],
  ]) {
    await page.focus(selector);
    const expected = !(await isPlaying(page));
    for (let repeat = 0; repeat < 4; repeat++) {
      await page.keyboard.down(key);
      assert.equal(await isPlaying(page), expected, `${key} on ${selector}`);
    }
    await page.keyboard.up(key);
    assert.equal(await isPlaying(page), expected);
  }
});

inBoth(
  "Space plays after a click on a button, but presses one reached by Tab",
  async ({ open }) => {
    const page = await open(`${url}#50`);
    await page.click("#start");
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press(" ");
    await untilPast(page, 10);
    await page.keyboard.press("End");
    await page.keyboard.press("Tab");
    await page.keyboard.press(" ");
    assert.deepEqual([await moveOf(page), await isPlaying(page)], [5999, false]);
  },
);

inBoth("on the slider, Up and Page Up go forwards", async ({ open }) => {
  const page = await open(`${url}#500`);
  await page.focus("#scrubber");
  for (const [key, at] of Object.entries({
    ArrowUp: 510,
    PageUp: 610,
    ArrowDown: 600,
    PageDown: 500,
  })) {
    await page.keyboard.press(key);
    assert.equal(await moveOf(page), at);
    assert.equal(
      await page.$eval("#scrubber", (element) => element.ariaValueText),
      `move ${at} of 6,000`,
    );
  }
});

inBoth(
  "a note is visible, keeps its lines, scrolls by keys and stays during playback",
  async ({ open }) => {
    const page = await open(`${url}#2`, { screen: SMALL_PHONE });
    await expectFit(page, SMALL_PHONE);
    assert.equal(await page.$eval("#caption .bookmark bdi", (element) => element.innerText), POEM);
    await page.focus("#caption");
    await page.keyboard.press("ArrowDown");
    await until(page, () => document.getElementById("caption").scrollTop > 0);
    assert.equal(await moveOf(page), 2);

    await setAddress(page, "#4998");
    await untilMove(page, 4998);
    await page.keyboard.press(" ");
    await untilPast(page, 5004);
    await page.keyboard.press(" ");
    assert.equal(await textOf(page, "#caption"), "Move 5,000 at 5000");
  },
);

inChromium("milestones have labels, and each leads to its tile's first move", async ({ open }) => {
  const page = await open(url, { screen: SMALL_PHONE });
  const largest = Math.max(...positionOf(game).board.flat());
  await page.waitForSelector("#milestone-pins .pin");
  const labels = await textsOf(page, "#milestone-pins .pin");
  assert.ok(labels.length >= 3 && labels.every((label) => Number(label) >= 4), String(labels));
  expectApart(await boxesOf(page, "#milestone-pins .pin"));
  assert.equal((await page.$$("#milestones a")).length, Math.log2(largest) - 1);

  await page.tap("#milestones li:last-child a");
  await untilPast(page, 0);
  const { move, board } = await readScreen(page);
  assert.ok(board.flat().includes(largest));
  assert.ok(
    !positionOf(game, move - 1)
      .board.flat()
      .includes(largest),
  );
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("[");
  assert.equal(await moveOf(page), move);
  await page.keyboard.press("Home");
  await page.tap(`#milestone-pins [data-exponent="${Math.log2(largest)}"]`);
  await untilMove(page, move);
});

inBoth("close bookmarks share a pin, and all are in the list", async ({ open }) => {
  const page = await open(url);
  await page.waitForSelector("#bookmark-pins .pin");
  assert.deepEqual(await textsOf(page, "#bookmark-pins .pin"), ["", "6", ""]);
  expectApart(await boxesOf(page, "#bookmark-pins .pin"));
  for (const at of [3000, 3001, 3002]) {
    await page.click("#bookmark-pins .pin:nth-child(2)");
    assert.equal(await moveOf(page), at);
  }
  await page.keyboard.press("]");
  assert.equal(await moveOf(page), 3003);

  const first = await textsOf(page, "#bookmarks bdi");
  await page.click("#bookmarks .pager button:last-child");
  const listed = [...first, ...(await textsOf(page, "#bookmarks bdi"))];
  assert.deepEqual(
    listed,
    bookmarks.map((bookmark) => bookmark.note),
  );
  await page.click("#bookmarks li:last-child a");
  assert.equal(await moveOf(page), 5000);
});

inChromium("the ending is labelled, and said at the last move", async ({ open }) => {
  const endings = [
    [sample("small-3x3.r2048"), "Game over", /^Game over after \d+ moves\./],
    [sample("tiny.r2048"), "Unfinished", /^Left unfinished after 4 moves\./],
  ];
  for (const [replay, label, sentence] of endings) {
    const page = await open(pageOf(replay));
    assert.equal(await textOf(page, "#ending"), label);
    await page.keyboard.press("End");
    assert.match(await textOf(page, "#caption"), sentence);
  }
});
