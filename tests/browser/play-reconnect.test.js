// A player gets the same board back after the connection, the server or the tab is lost.

import assert from "node:assert/strict";

import {
  boardOf,
  TamperingProxy,
  lettersOf,
  CONNECTION_ERRORS,
  legalDirections,
  passTime,
  NO_TIMEOUTS,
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

async function startGameBehindProxy({ open, serve, allow, t }, options = NO_TIMEOUTS) {
  allow(CONNECTION_ERRORS);
  const site = await serve();
  site.contest("spring");
  const proxy = await TamperingProxy.start(site, t);
  const page = await open(proxy.link(site.invite("spring", "ada")), options);
  await start(page);
  return { site, proxy, page, made: await playMoves(page, 2) };
}

const aLegalDirection = async (page) => legalDirections(await boardOf(page))[0];

inBoth("play goes on after the server is killed", async ({ open, serve, allow }) => {
  allow(CONNECTION_ERRORS);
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
  assert.deepEqual(await boardOf(page), board, "no move is taken while the connection is down");
  await site.start();
  await sees(page, "#game-board:not(.stalled)");
  await resign(page);
  assert.equal(lettersOf(await sealedGame(site, page)), made);
  await sees(page, "#result[data-tone=good]");
});

inChromium("a stall is reported, and the moves made during it are dropped", async (rig) => {
  const { site, proxy, page, made } = await startGameBehindProxy(rig, STOPPED_CLOCK);
  const direction = await aLegalDirection(page);
  proxy.hold();
  await type(page, direction + "LDRU".repeat(3));
  await sees(page, "#game-status", /Waiting for the referee/);
  await sees(page, "#game-board.stalled");
  await passTime(page, 400);
  proxy.release();
  await sees(page, "#game-status", /Dropped 12 moves made while waiting/);
  await resign(page);
  assert.equal(proxy.sent("move").length, 3);
  assert.equal(lettersOf(await sealedGame(site, page)), made + direction);
});

inChromium("on a slow connection, moves are sent early until an answer is due", async (rig) => {
  const { proxy, page } = await startGameBehindProxy(rig, STOPPED_CLOCK);
  for (const moves of [3, 4]) {
    proxy.hold();
    await type(page, await aLegalDirection(page));
    await passTime(page, 300);
    proxy.release();
    await seesMoves(page, moves);
  }
  proxy.hold();
  for (const direction of (await aLegalDirection(page)) + "LDRU") {
    await type(page, direction);
    await passTime(page, 200);
  }
  await eventually(() => proxy.sent("move").length === 6);
  proxy.release();
  await sees(page, "#game-status", /Dropped 3 moves/);
  await resign(page);
  assert.equal(proxy.sent("move").length, 6);
});

inChromium("a reload says whether the move that was on its way is missing", async (rig) => {
  const { proxy, page } = await startGameBehindProxy(rig);
  const board = await boardOf(page);
  proxy.toReferee = (message) => (message.type === "move" ? undefined : message);
  await type(page, await aLegalDirection(page));
  await sees(page, "#game-status", /Waiting for the referee/);
  await page.reload();
  await sees(page, "#game-status", /Your last 1 move did not reach the referee/);
  assert.deepEqual(await boardOf(page), board);

  let isDealt = false;
  proxy.toReferee = (message) => message;
  proxy.toPlayer = (message) => void (isDealt ||= message.type === "dealt");
  await type(page, await aLegalDirection(page));
  await eventually(() => isDealt);
  proxy.toPlayer = (message) => message;
  await page.reload();
  await seesMoves(page, 3);
  await sees(page, "#game-status", /Carry on/);
  assert.equal(proxy.sent("move").length, 4);
});

inChromium("another referee at the same address gets no token", async (rig) => {
  const { proxy, page } = await startGameBehindProxy(rig);
  proxy.listing = (listing) => ({ ...listing, key: "00".repeat(32) });
  proxy.cut();
  await sees(page, "#game-status", /another key/);
  assert.equal(proxy.sent("hello").length, 1);
  proxy.listing = (listing) => listing;
  await sees(page, "#game-board:not(.stalled)");
  await playMoves(page, 1);
});

inChromium("a start that is refused is not taken for an attempt", async (rig) => {
  rig.allow(/404/);
  const { proxy, page } = await startGameBehindProxy(rig);
  await resign(page);
  await press(page, "Again");
  await sees(page, "#start");
  proxy.toReferee = () => ({ type: "nonsense" });
  proxy.toPlayer = () => ({ type: "error", kind: "no_attempts", message: "none is left" });
  await press(page, "Start attempt 2");
  await sees(page, "#entry-text", /None is left/);
  proxy.toReferee = proxy.toPlayer = (message) => message;
  await press(page, "Check again");
  await sees(page, "#start", /attempt 2/);
});

inChromium("a socket that never opens is explained, with the fix", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  rig.allow(/403/);
  const site = await rig.serve();
  const proxy = await TamperingProxy.start(site, rig.t);
  proxy.passesSockets = false;
  const page = await rig.open(proxy.link(site.invite("lobby", "ada")));
  await sees(page, "#entry-text", /does not pass WebSockets.*Upgrade and Connection headers/);

  const body = JSON.stringify({ type: "error", kind: "forbidden", message: "give --public-url" });
  proxy.intercept = ({ method }) => method === "POST" && { status: 403, body };
  await sees(page, "#entry-text", /Give --public-url/);
  proxy.passesSockets = true;
  await sees(page, "#start");
});

inChromium("a move whose answer was lost is not made twice", async (rig) => {
  const { site, proxy, page, made } = await startGameBehindProxy(rig);
  const direction = await aLegalDirection(page);
  proxy.toPlayer = (message) => (message.type === "dealt" ? proxy.cut() : message);
  await type(page, direction);
  await seesMoves(page, 3);
  await resign(page);
  assert.equal(proxy.sent("move").length, 3);
  assert.equal(lettersOf(await sealedGame(site, page)), made + direction);
});

inChromium("a move that the referee could not store is sent again", async (rig) => {
  const { proxy, page } = await startGameBehindProxy(rig);
  proxy.toReferee = () => ({ type: "nonsense" });
  proxy.toPlayer = () => ({ type: "error", kind: "limit", message: "the disk is full" });
  await type(page, await aLegalDirection(page));
  await sees(page, "#game-status", /The disk is full\. Trying again/);
  proxy.toReferee = proxy.toPlayer = (message) => message;
  await seesMoves(page, 3);
});

inChromium("a dead connection is noticed, even while it is idle", async (rig) => {
  const { proxy, page } = await startGameBehindProxy(rig, {});
  const comeOnline = () => page.evaluate(() => dispatchEvent(new Event("online")));
  await comeOnline();
  await playMoves(page, 1);
  assert.ok(proxy.sent("ping").length > 0);

  proxy.goSilent();
  await playMoves(page, 1);
  const hellos = proxy.sent("hello").length;
  proxy.goSilent();
  await comeOnline();
  await eventually(() => proxy.sent("hello").length > hellos);
  await playMoves(page, 1);
});

inChromium("a start that never arrived is not resent automatically", async (rig) => {
  const { proxy, page } = await startGameBehindProxy(rig);
  await resign(page);
  await press(page, "Again");
  proxy.toReferee = (message) => (message.type === "start" ? proxy.cut() : message);
  await press(page, "Start attempt 2");
  await sees(page, "#entry-text", /did not record your start/);
  assert.equal(proxy.sent("start").length, 2);
});

inChromium("a second tab takes the game over only when asked to", async (rig) => {
  const { proxy, page: first } = await startGameBehindProxy(rig);
  const second = await rig.open(first.url(), { ...NO_TIMEOUTS, beside: first });
  await sees(second, "#entry-actions", /Continue as ada/);
  assert.equal(proxy.sent("hello").length, 1);
  await press(second, "Continue as ada");
  await seesMoves(second, 2);
  await playMoves(second, 2);

  await first.bringToFront();
  await sees(first, "#entry-title", /Playing elsewhere/);
  await first.reload();
  await sees(first, "#entry-actions", /Continue as ada/);
  assert.equal(proxy.sent("hello").length, 2);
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
  const page = await rig.open(site.contest("open", "--open-entry"), { prepare });
  await page.type("#join-name", "ada\n");
  await sees(page, "#entry-unstored");
  await start(page);
  await playMoves(page, 3);
  await page.reload();
  await seesMoves(page, 3);
  await resign(page);
  await sees(page, "#verdict", /could not have chosen/);
});
