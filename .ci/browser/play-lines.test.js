// Coming back to the same board, whatever became of the line, the server or the tab.

import assert from "node:assert/strict";

import {
  boardOf,
  GoBetween,
  lettersOf,
  LINE_ERRORS,
  openDirections,
  PATIENT,
  playMoves,
  press,
  resign,
  sealedGame,
  sees,
  seesMoves,
  start,
  type,
} from "./play-support.js";
import { eventually, inBoth, inChromium } from "./rig.js";

async function playingThrough({ open, serve, allow, t }, options = PATIENT) {
  allow(LINE_ERRORS);
  const site = await serve();
  site.contest("spring");
  const between = await GoBetween.before(site, t);
  const page = await open(between.link(site.invite("spring", "ada")), options);
  await start(page);
  return { site, between, page, made: await playMoves(page, 2) };
}

const anOpenDirection = async (page) => openDirections(await boardOf(page))[0];

inBoth("play goes on after the server is killed", async ({ open, serve, allow }) => {
  allow(LINE_ERRORS);
  const site = await serve();
  site.contest("spring");
  const page = await open(site.invite("spring", "ada"));
  await sees(page, "#start");
  await site.restart();
  await start(page);
  let made = await playMoves(page, 3);

  await site.kill();
  await sees(page, "#game-status", /cannot be reached/);
  made += await anOpenDirection(page);
  await type(page, made.at(-1));
  await sees(page, "#game-status", /1 move kept/);
  await site.start();
  await seesMoves(page, 4);
  await resign(page);
  assert.equal(lettersOf(await sealedGame(site, page)), made);
  await sees(page, "#result[data-tone=good]");
});

inChromium("a move whose answer was lost is not made twice", async (rig) => {
  const { site, between, page, made } = await playingThrough(rig);
  const direction = await anOpenDirection(page);
  between.toPlayer = (message) => (message.type === "dealt" ? between.cut() : message);
  await type(page, direction);
  await seesMoves(page, 3);
  await resign(page);
  assert.equal(between.sent("move").length, 3);
  assert.equal(lettersOf(await sealedGame(site, page)), made + direction);
});

inChromium("a move that the referee could not store is sent again", async (rig) => {
  const { between, page } = await playingThrough(rig);
  between.toReferee = () => ({ type: "nonsense" });
  between.toPlayer = () => ({ type: "error", kind: "limit", message: "the disk is full" });
  await type(page, await anOpenDirection(page));
  await sees(page, "#game-status", /The disk is full\. Trying again/);
  between.toReferee = between.toPlayer = (message) => message;
  await seesMoves(page, 3);
});

inChromium("a line that has silently died is noticed, even with no move on it", async (rig) => {
  const { between, page } = await playingThrough(rig, {});
  const comeOnline = () => page.evaluate(() => dispatchEvent(new Event("online")));
  await comeOnline();
  await playMoves(page, 1);
  assert.ok(between.sent("ping").length > 0);

  between.goSilent();
  await playMoves(page, 1);
  const greetings = between.sent("hello").length;
  between.goSilent();
  await comeOnline();
  await eventually(() => between.sent("hello").length > greetings);
  await playMoves(page, 1);
});

inChromium("a start that never arrived is not made again unasked", async (rig) => {
  const { between, page } = await playingThrough(rig);
  await resign(page);
  await press(page, "Next attempt");
  between.toReferee = (message) => (message.type === "start" ? between.cut() : message);
  await press(page, "Start attempt 2");
  await sees(page, "#entry-text", /did not record your start/);
  assert.equal(between.sent("start").length, 2);
});

inChromium("looking takes no game over, and two tabs do not fight", async (rig) => {
  const { between, page: first } = await playingThrough(rig);
  const second = await rig.open(first.url(), { ...PATIENT, beside: first });
  await sees(second, "#entry-actions", /Continue as ada/);
  assert.equal(between.sent("hello").length, 1);
  await press(second, "Continue as ada");
  await seesMoves(second, 2);
  await playMoves(second, 2);

  await first.bringToFront();
  await sees(first, "#entry-title", /Playing elsewhere/);
  await first.reload();
  await sees(first, "#entry-actions", /Continue as ada/);
  assert.equal(between.sent("hello").length, 2);
  await press(first, "Continue as ada");
  await seesMoves(first, 4);

  await second.bringToFront();
  await press(second, "Play here");
  await seesMoves(second, 4);
  await resign(second);
  await sees(second, "#verdict", /could not have chosen/);
});

inChromium("a reload keeps the game and its nonce where storage is refused", async (rig) => {
  const site = await rig.serve();
  const refuseStorage = () => {
    const get = () => {
      throw new DOMException("refused", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get });
  };
  const prepare = (page) => page.evaluateOnNewDocument(refuseStorage);
  const page = await rig.open(`${site.url}/c/lobby`, { prepare });
  await page.type("#join-name", "ada\n");
  await sees(page, "#entry-unstored");
  await start(page);
  await playMoves(page, 3);
  await page.reload();
  await seesMoves(page, 3);
  await resign(page);
  await sees(page, "#verdict", /could not have chosen/);
});
