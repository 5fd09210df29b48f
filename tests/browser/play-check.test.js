// The page's checks of the referee, and the lies that they catch.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  boardOf,
  TamperingProxy,
  CONNECTION_ERRORS,
  legalDirections,
  NO_TIMEOUTS,
  playMoves,
  press,
  resign,
  saveWith,
  sees,
  seesMoves,
  start,
  type,
} from "./play-support.js";
import { inChromium } from "./rig.js";

test("SHA-256 agrees with Node's at every length around its blocks", async () => {
  const source = readFileSync(new URL("../../crates/referee/web/sha256.js", import.meta.url));
  const { sha256, toHex } = await import(
    `data:text/javascript;base64,${source.toString("base64")}`
  );
  for (const length of [...Array(260).keys(), 70_000]) {
    const bytes = Uint8Array.from({ length }, (_, i) => i * 151 + length);
    assert.equal(toHex(sha256(bytes)), createHash("sha256").update(bytes).digest("hex"));
  }
});

const altering = (type, change) => (message) =>
  message.type === type ? { ...message, ...change(message) } : message;
const otherTile = (spawn) => ({ ...spawn, tile: 6 - spawn.tile });
const withSealByte = (at, hex) => (game) => ({
  ...game,
  seal: game.seal.slice(0, 2 * at) + hex + game.seal.slice(2 * at + hex.length),
});

/**
 * Each lie has the expected verdict, the proxy's hooks, and when it is caught if that is before the
 * seal. Each is told in a game of one move, which is then resigned.
 */
const LIES = [
  [
    /secret does not match the fingerprint/,
    {
      toPlayer: (message) =>
        message.commitment ? { ...message, commitment: "0".repeat(64) } : message,
    },
  ],
  [
    /does not use the random number/,
    { toReferee: altering("start", () => ({ nonce: "0".repeat(32) })) },
    "at the start",
  ],
  [/does not use the random number/, { sealedGame: withSealByte(64, "0".repeat(32)) }],
  [/names another key/, { sealedGame: withSealByte(0, "0".repeat(64)) }],
  [/another contest, player or attempt/, { sealedGame: withSealByte(112, "ff") }],
  [/an ending that the game did not have/, { sealedGame: withSealByte(132, "00") }],
  [
    /Move 1 or its tile does not match/,
    { toPlayer: altering("dealt", ({ spawn }) => ({ spawn: otherTile(spawn) })) },
  ],
  [
    /tile after move 1 is not the one that its secret deals/,
    {
      toPlayer: altering("dealt", ({ spawn }) => ({ spawn: otherTile(spawn) })),
      sealedGame: ({ moves: [move], ...game }) => ({
        ...game,
        moves: [{ ...move, spawn: otherTile(move.spawn) }],
      }),
    },
  ],
  [
    /Move 1 or its tile does not match/,
    { sealedGame: (game) => ({ ...game, moves: [], score: 0 }) },
  ],
  [/does not hand over the game/, { sealedGame: () => undefined }],
  [/cannot be read/, { sealedGame: (game) => ({ ...game, moves: null }) }],
  [
    /refused move 1, which is legal/,
    { toPlayer: altering("dealt", () => ({ type: "blocked" })) },
    "at the move",
  ],
  [
    /wrong score after move 1/,
    { toPlayer: altering("dealt", () => ({ score: 99 })) },
    "at the move",
  ],
  [
    /says that you resigned/,
    { toReferee: altering("move", () => ({ type: "resign" })) },
    "at the move",
  ],
];

inChromium("each lie of a referee is caught and reported", async ({ open, serve, allow, t }) => {
  allow(/404/);
  const site = await serve();
  const proxy = await TamperingProxy.start(site, t);
  const { toReferee, toPlayer, sealedGame } = proxy;
  const page = await open(proxy.link(site.contest("spring")), NO_TIMEOUTS);
  for (const [index, [words, hooks, caught]] of LIES.entries()) {
    Object.assign(proxy, { toReferee, toPlayer, sealedGame }, hooks);
    await page.goto(proxy.link(site.invite("spring", `player ${index}`)));
    await press(page, "Start attempt");
    if (caught !== "at the start") {
      await sees(page, "#game-controls");
      await type(page, legalDirections(await boardOf(page))[0]);
    }
    if (!caught) await resign(page);
    await sees(page, "#result[data-tone=bad] #verdict", words);
    await sees(page, "#result-title", /This referee cannot be trusted/);
    await sees(page, "#result-evidence");
  }
});

inChromium("a tile that changes after a reload is caught", async ({ open, serve, allow, t }) => {
  allow(CONNECTION_ERRORS);
  const site = await serve();
  site.contest("spring");
  const proxy = await TamperingProxy.start(site, t);
  proxy.toPlayer = altering("dealt", ({ spawn }) => ({ spawn: otherTile(spawn) }));
  const page = await open(proxy.link(site.invite("spring", "ada")), NO_TIMEOUTS);
  await start(page);
  await playMoves(page, 1);
  await page.reload();
  await sees(page, "#result[data-tone=bad]", /Move 1 or its tile does not match/);

  const { json } = await saveWith(page, "Save the evidence", "evidence-attempt-1.json");
  const { witness, received } = json;
  assert.equal(witness.heading.commitment, received.commitment);
});

inChromium("a game that is resumed without a tile that was seen is refused", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  const site = await rig.serve();
  site.contest("spring");
  const proxy = await TamperingProxy.start(site, rig.t);
  const page = await rig.open(proxy.link(site.invite("spring", "ada")), NO_TIMEOUTS);
  await start(page);

  // The proxy deals a tile of its own, and the referee never receives the move.
  proxy.toReferee = (message) => (message.type === "move" ? undefined : message);
  const direction = legalDirections(await boardOf(page))[0];
  await type(page, direction);
  const slid = await boardOf(page);
  const isMerge = slid.flat().filter(Boolean).length === 1;
  const cell = slid.flat().indexOf(0);
  const spawn = { row: cell >> 2, column: cell & 3, tile: 4 };
  const score = isMerge ? Math.max(...slid.flat()) : 0;
  proxy.tell({ type: "dealt", move: 1, direction, spawn, score, over: false });
  await seesMoves(page, 1);
  proxy.cut();
  await sees(page, "#result[data-tone=bad]", /Move 1 or its tile does not match/);
});

inChromium("a long game from a terminal is checked, except its nonce", async ({ open, serve }) => {
  const site = await serve();
  site.contest("big", "--size", "8x8");
  const link = site.invite("big", "ada");
  const terminal = await site.player(link);
  await terminal.start();
  await terminal.play(2000);
  const page = await open(link);
  await seesMoves(page, "2,000");
  await resign(page);
  await sees(
    page,
    "#result[data-tone=warning]",
    /Every tile checks out\. This browser did not see the game start/,
  );
});

inChromium("the referee is not blamed for a proxy's response", async (rig) => {
  rig.allow(/40[34]/);
  const site = await rig.serve();
  const proxy = await TamperingProxy.start(site, rig.t);
  const page = await rig.open(proxy.link(site.contest("spring")));
  const answers = [
    [/^\/g\//, 200, "<h1>Sign in to the hotel's network</h1>", /such as a sign-in/],
    [/^\/g\//, 200, '{"login":"/sso"}', /such as a sign-in/],
    [/^\/g\//, 403, "Forbidden", /proxy answers with HTTP status 403/],
    [/^\/g\//, 404, '{"type":"error"}', /proxy answers with HTTP status 404/],
    [/^\/api\/contests/, 404, "", /proxy answers with HTTP status 404/],
  ];
  for (const [index, [path, status, body, words]] of answers.entries()) {
    await page.goto(proxy.link(site.invite("spring", `player ${index}`)));
    await start(page);
    proxy.intercept = ({ url }) => path.test(url) && { status, body };
    await page.click("#resign");
    await page.click("#resign-confirm");
    await sees(page, "#game-status", words);
    proxy.intercept = () => undefined;
    await sees(page, "#result[data-tone=good]");
  }
});

inChromium("an offer that keeps differing from the listing is refused", async (rig) => {
  const site = await rig.serve();
  const proxy = await TamperingProxy.start(site, rig.t);
  proxy.listing = (listing) => ({ ...listing, size: "3x3" });
  const page = await rig.open(proxy.link(site.invite("lobby", "ada")));
  await sees(page, "#entry-text", /board or the rules are not the contest's/);
});

inChromium("only a reset excuses a sealed game that lacks moves", async (rig) => {
  const site = await rig.serve();
  const proxy = await TamperingProxy.start(site, rig.t);
  const page = await rig.open(proxy.link(site.contest("spring")), NO_TIMEOUTS);
  const reset = { at: "2026-12-25T18:30:00.000Z", cause: "restore" };
  const [resigned, closed, stopped] = ["01", "03", "05"];
  const sealShort = async (player, ending) => {
    proxy.sealedGame = (game) => withSealByte(132, ending)({ ...game, moves: [], score: 0 });
    const link = site.invite("spring", player);
    await page.goto(proxy.link(link));
    await start(page);
    await playMoves(page, 1);
    await press(page, "Standings");
    await (await site.player(link)).resign();
    proxy.listing = (listing) => ({ ...listing, reset });
    await press(page, `See how ${player}'s attempt ended`);
  };
  await sealShort("ada", stopped);
  await sees(page, "#result[data-tone=warning]", /restored a backup, which lacks your last 1 move/);
  // These attempts begin after the reset, so it does not excuse them.
  for (const ending of [stopped, resigned, closed]) {
    await sealShort(`player ${ending}`, ending);
    await sees(page, "#result[data-tone=bad]", /Move 1 or its tile does not match/);
  }
});

inChromium("a referee that denies an attempt is caught", async ({ open, serve, allow, t }) => {
  allow(/404/);
  const site = await serve();
  const proxy = await TamperingProxy.start(site, t);
  const page = await open(proxy.link(site.invite("lobby", "ada")));
  await start(page);
  proxy.toPlayer = altering("game", () => ({ type: "offer", commitment: "0".repeat(64) }));
  await page.reload();
  await sees(page, "#result[data-tone=bad]", /denies attempt 1, for which it has dealt tiles/);
});
