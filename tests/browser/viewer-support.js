// What the viewer's tests share: making pages, and reading what is visible on them.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { run, runJson, scratchPath, until } from "./rig.js";
import { textOf } from "./rig/page.js";

/** The address of the page that `convert` makes. */
export function pageOf(replay, ...options) {
  const page = scratchPath("page.html");
  run(["convert", replay, page, ...options]);
  return pathToFileURL(page).href;
}

/** Records a game on 8x8, where cycling through the four directions lasts a long time. */
export function longGame(moves) {
  const replay = scratchPath("long.r2048");
  run(["record", "--seed", 1, "--size", "8x8", "-o", replay], "LDRU".repeat(moves / 4));
  return replay;
}

/** Copies a replay as JSON, with other values for some of its keys. */
export function edited(replay, changes) {
  const copy = scratchPath("edited.json");
  run(["convert", replay, copy]);
  writeFileSync(copy, JSON.stringify({ ...JSON.parse(readFileSync(copy, "utf8")), ...changes }));
  return copy;
}

/** What `show` prints. */
export function positionOf(replay, at) {
  const { move, board, score } = runJson([
    "show",
    replay,
    ...(at === undefined ? [] : ["--at", at]),
  ]);
  return { move, board, score };
}

/** Reads whatever is on top in the middle of each cell, once the tiles have come to rest. */
export function readScreen(page) {
  return page.evaluate(async () => {
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    const rows = new Map();
    for (const cell of document.querySelectorAll("#board .cell")) {
      const { left, top, width, height } = cell.getBoundingClientRect();
      const tile = document.elementFromPoint(left + width / 2, top + height / 2).closest(".tile");
      rows.set(top, [...(rows.get(top) ?? []), Number(tile?.textContent ?? 0)]);
    }
    const number = (id) => Number(document.getElementById(id).textContent.replaceAll(",", ""));
    return { move: number("move"), board: [...rows.values()], score: number("score") };
  });
}

export const textsOf = (page, selector) =>
  page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
export const moveOf = async (page) => Number((await textOf(page, "#move")).replaceAll(",", ""));
export const isPlaying = (page) => page.$eval("#play", (element) => element.ariaLabel === "Pause");

export async function untilMove(page, at) {
  const isThere = (text) => document.getElementById("move").textContent === text;
  await until(page, isThere, at.toLocaleString("en-US"));
}

export async function untilPast(page, at) {
  const isPast = (at) => document.getElementById("move").textContent.replaceAll(",", "") > at;
  await until(page, isPast, at);
}

export async function expectMove(page, replay, at) {
  assert.deepEqual(await readScreen(page), positionOf(replay, at));
}

export function boxesOf(page, selector) {
  return page.$$eval(selector, (elements) =>
    elements.map((element) => element.getBoundingClientRect().toJSON()),
  );
}

/** The point at a share of the graph's width, clear of the pins above and below. */
export async function onGraph(page, share) {
  const [{ left, top, width, height }] = await boxesOf(page, "#graph");
  return [left + share * width, top + height / 2];
}

export function expectApart(boxes) {
  for (const [index, one] of boxes.entries()) {
    for (const other of boxes.slice(index + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      assert.ok(across < 0.5 || down < 0.5, `they overlap: ${JSON.stringify([one, other])}`);
    }
  }
}

/** Asserts that the whole stage is on the screen, and that the page does not scroll sideways. */
export async function expectFit(page, { width, height }) {
  const boxes = await boxesOf(page, "#stage > header, #board, #caption, #timeline, #controls");
  for (const box of boxes) {
    const isInside = box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height;
    assert.ok(isInside, `${JSON.stringify(box)} leaves ${width}x${height}`);
  }
  expectApart(boxes);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
}
