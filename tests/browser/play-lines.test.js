// Coming back to the same board, whatever became of the line, the server or the tab.

import assert from "node:assert/strict";

import {
  boardOf,
  GoBetween,
  lettersOf,
  LINE_ERRORS,
  openDirections,
  passTime,
  PATIENT,
  playMoves,
  press,
  resign,
  sealedGame,
  sees,
  seesMoves,
  start,
  STOPPED_CLOCK,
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
  const made = await playMoves(page, 3);

  await site.kill();
  await sees(page, "#game-status", /cannot be reached/);
  const board = await boardOf(page);
  await type(page, "LDRU");
  assert.deepEqual(await boardOf(page), board, "no move is taken while the line is down");
  await site.start();
  await sees(page, "#game-board:not(.stalled)");
  await resign(page);
  assert.equal(lettersOf(await sealedGame(site, page)), made);
  await sees(page, "#result[data-tone=good]");
});

inChromium("a stall is told, and the moves made at it are dropped", async (rig) => {
  const { site, between, page, made } = await playingThrough(rig, STOPPED_CLOCK);
  const direction = await anOpenDirection(page);
  between.hold();
  await type(page, direction + "LDRU".repeat(3));
  await sees(page, "#game-status", /Waiting for the referee/);
  await sees(page, "#game-board.stalled");
  await passTime(page, 400);
  between.release();
  await sees(page, "#game-status", /Dropped 12 moves made while waiting/);
  await resign(page);
  assert.equal(between.sent("move").length, 3);
  assert.equal(lettersOf(await sealedGame(site, page)), made + direction);
});

inChromium("on a slow line, a move goes ahead only until an answer is due", async (rig) => {
  const { between, page } = await playingThrough(rig, STOPPED_CLOCK);
  for (const moves of [3, 4]) {
    between.hold();
    await type(page, await anOpenDirection(page));
    await passTime(page, 300);
    between.release();
    await seesMoves(page, moves);
  }
  between.hold();
  for (const direction of (await anOpenDirection(page)) + "LDRU") {
    await type(page, direction);
    await passTime(page, 200);
  }
  await eventually(() => between.sent("move").length === 6);
  between.release();
  await sees(page, "#game-status", /Dropped 3 moves/);
  await resign(page);
  assert.equal(between.sent("move").length, 6);
});

inChromium("a reload says whether the move that was on its way is missing", async (rig) => {
  const { between, page } = await playingThrough(rig);
  const board = await boardOf(page);
  between.toReferee = (message) => (message.type === "move" ? undefined : message);
  await type(page, await anOpenDirection(page));
  await sees(page, "#game-status", /Waiting for the referee/);
  await page.reload();
  await sees(page, "#game-status", /Your last 1 move did not reach the referee/);
  assert.deepEqual(await boardOf(page), board);

  let isDealt = false;
  between.toReferee = (message) => message;
  between.toPlayer = (message) => void (isDealt ||= message.type === "dealt");
  await type(page, await anOpenDirection(page));
  await eventually(() => isDealt);
  between.toPlayer = (message) => message;
  await page.reload();
  await seesMoves(page, 3);
  await sees(page, "#game-status", /Carry on/);
  assert.equal(between.sent("move").length, 4);
});

inChromium("another referee at the same address gets no token", async (rig) => {
  const { between, page } = await playingThrough(rig);
  between.listing = (listing) => ({ ...listing, key: "00".repeat(32) });
  between.cut();
  await sees(page, "#game-status", /another key/);
  assert.equal(between.sent("hello").length, 1);
  between.listing = (listing) => listing;
  await sees(page, "#game-board:not(.stalled)");
  await playMoves(page, 1);
});

inChromium("a start that is refused is not taken for an attempt", async (rig) => {
  rig.allow(/404/);
  const { between, page } = await playingThrough(rig);
  await resign(page);
  await press(page, "Next attempt");
  await sees(page, "#start");
  between.toReferee = () => ({ type: "nonsense" });
  between.toPlayer = () => ({ type: "error", kind: "no_attempts", message: "none is left" });
  await press(page, "Start attempt 2");
  await sees(page, "#entry-title", /No attempts left/);
  between.toReferee = between.toPlayer = (message) => message;
  await press(page, "Check again");
  await sees(page, "#start", /attempt 2/);
});

inChromium("a socket that never opens is explained, with the cure", async (rig) => {
  rig.allow(LINE_ERRORS);
  rig.allow(/403/);
  const site = await rig.serve();
  const between = await GoBetween.before(site, rig.t);
  between.passesSockets = false;
  const page = await rig.open(between.link(site.invite("lobby", "ada")));
  await sees(page, "#entry-text", /does not pass WebSockets.*Upgrade and Connection headers/);

  const body = JSON.stringify({ type: "error", kind: "forbidden", message: "give --public-url" });
  between.intercept = ({ method }) => method === "POST" && { status: 403, body };
  await sees(page, "#entry-text", /Give --public-url/);
  between.passesSockets = true;
  await sees(page, "#start");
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
