// Playing a contest from its page, when all goes well.

import assert from "node:assert/strict";

import {
  boardOf,
  TamperingProxy,
  lettersOf,
  legalDirections,
  playMoves,
  playToTheEnd,
  press,
  resign,
  sealedGame,
  sees,
  seesMoves,
  start,
  STOPPED_CLOCK,
  type,
} from "./play-support.js";
import { eventually, inBoth, inChromium, LANDSCAPE, runJson, SMALL_PHONE, swipe } from "./rig.js";
import { outOfSight, textOf } from "./rig/page.js";

inBoth(
  "a contest is played by keys, under a prefix and over plain HTTP",
  async ({ open, serve }) => {
    const site = await serve({ prefix: "/games", insecure: true });
    const address = site.contest("spring", "--attempts", "2", "--closes", "+2h");
    const link = site.invite("spring", "<i>ada");
    const token = link.split("#")[1];
    const page = await open(link);
    await sees(page, "#start", /attempt 1 of 2/);
    assert.deepEqual(await page.evaluate(() => [location.href, "subtle" in crypto]), [
      address,
      false,
    ]);
    assert.equal(site.organise("standings", "spring", "--json"), "", "nothing counts before Start");

    await start(page);
    assert.equal(await textOf(page, "#game-player"), "<i>ada");
    await sees(page, "#game-terms", /Closes in 1.h 5\d.min/);
    let made = await playMoves(page, 4);
    for (const keys of ["wdsa", "kljh", "WDSA"]) {
      made += await playMoves(page, 4, (direction) =>
        page.keyboard.press(keys["URDL".indexOf(direction)]),
      );
    }
    made += await playMoves(page, 4, (direction) =>
      page.click(`#pad [data-direction=${direction}]`),
    );
    assert.match(await textOf(page, "#game-spoken"), /New [24] in row \d, column \d\. Score \d+/);

    const board = await boardOf(page);
    await page.reload();
    await seesMoves(page, 20);
    assert.deepEqual(await boardOf(page), board);

    await page.click("#resign");
    await type(page, "LDRU");
    await press(page, "Play on");
    made += await playMoves(page, 1);
    await resign(page);
    const game = await sealedGame(site, page);
    assert.equal(lettersOf(game), made);
    assert.equal(await textOf(page, "#result-title"), `Resigned: ${game.score} points`);
    await sees(page, "#verdict", /Every tile checks out\. The referee could not have chosen/);

    const download = await page.$eval("#result-download", (element) => element.href);
    const file = await (await fetch(download.replace(site.url, site.direct))).arrayBuffer();
    const verdict = runJson(["verify", "-", "--referee", site.key], Buffer.from(file));
    assert.equal(verdict.referee.player, "<i>ada");

    await page.reload();
    await press(page, "Again");
    await sees(page, "#start", /attempt 2 of 2/);
    await sees(page, "#standings", /<i>ada/);
    assert.ok(!(await page.content()).includes(token));
    assert.ok(!JSON.stringify(site.proxy.requests).includes(token));
    assert.ok(!site.log.includes(token));
    assert.deepEqual(
      site.proxy.strays.filter((line) => !line.includes("favicon")),
      [],
    );
  },
);

inChromium("a phone plays by swipes, and all fits on its screen", async ({ open, serve }) => {
  const site = await serve();
  site.contest("big", "--size", "8x8", "--closes", "+2h", "--count", "race:2048");
  const page = await open(site.invite("big", "ada"), { screen: SMALL_PHONE });
  await start(page);
  await sees(page, "#game-terms", /Race to 2048/);

  let made = "";
  for (const screen of [SMALL_PHONE, LANDSCAPE]) {
    await page.setViewport(screen);
    made += await playMoves(page, 4, (direction) => swipe(page, "#game-board", direction));
    await page.tap("#game-board");
    assert.deepEqual(await outOfSight(page, "#game-board, #game-score, #resign, #pad button"), []);
    const moved = () => [scrollY, document.getElementById("game").scrollTop, visualViewport.scale];
    assert.deepEqual(await page.evaluate(moved), [0, 0, 1]);
  }
  await resign(page);
  assert.equal(lettersOf(await sealedGame(site, page)), made);
  for (const screen of [SMALL_PHONE, LANDSCAPE]) {
    await page.setViewport(screen);
    assert.deepEqual(await outOfSight(page, "#game-board, #next, #result-share"), []);
  }
});

inChromium(
  "tiles slide before the answer, and keys made ahead are all played once",
  async (rig) => {
    const site = await rig.serve();
    site.contest("big", "--size", "8x8");
    const proxy = await TamperingProxy.start(site, rig.t);
    const page = await rig.open(proxy.link(site.invite("big", "ada")), STOPPED_CLOCK);
    await start(page);
    const before = await boardOf(page);
    const sum = (board) => board.flat().reduce((total, tile) => total + tile);
    const keys = legalDirections(before)[0] + "LDRU".repeat(10);

    proxy.hold();
    await type(page, keys);
    const slid = await boardOf(page);
    assert.notDeepEqual(slid, before);
    assert.equal(sum(slid), sum(before), "no tile is shown before it is dealt");
    proxy.release();
    await resign(page);
    // Only a key that moves nothing is left out, and on this board few do.
    const played = lettersOf(await sealedGame(site, page));
    assert.match(played, new RegExp(`^${[...keys].join("?")}?$`));
    assert.ok(played.length > keys.length - 8, played);
    await sees(page, "#result[data-tone=good]");
  },
);

inChromium("a game ends by itself, and a race at its target", async ({ open, serve }) => {
  const site = await serve();
  site.contest("small", "--size", "2x3", "--rules", "moves", "--attempts", "1");
  const page = await open(site.invite("small", "ada"));
  await start(page);
  await playToTheEnd(page);
  const { moves } = await sealedGame(site, page);
  assert.equal(await textOf(page, "#result-title"), `Game over: ${moves.length} points`);
  await sees(page, "#result[data-tone=good] #result-last", /your last attempt/);

  site.contest("race", "--count", "race:16");
  await page.goto(site.invite("race", "ada"));
  await start(page);
  await page.click("#resign");
  await sees(page, "#resign-dialog", /is not ranked without the 16 tile/);
  await press(page, "Play on");
  await playToTheEnd(page);
  await sees(page, "#result[data-tone=good]", /Target reached in 0:\d\d\.\d{3}/);
  await page.click("#result-view");
  await eventually(() => page.url().startsWith(`${site.url}/g/`));
  await page.goBack();
  await sees(page, "#result", /Target reached/);
});

inChromium("an open contest asks for a name, and hands over a private link", async (rig) => {
  const site = await rig.serve();
  const address = site.contest("open", "--open-entry");
  await site.player(address, "ada");
  const page = await rig.open(address, { screen: SMALL_PHONE });
  const joinAs = async (name) => {
    await page.$eval("#join-name", (element) => element.select());
    await page.type("#join-name", `${name}\n`);
  };
  await joinAs("ADA");
  await sees(page, "#join-refusal", /has that name, or one that looks like it/);
  await joinAs("x".repeat(65));
  await sees(page, "#join-refusal", /64/);
  await joinAs("wasd");
  await start(page);
  await playMoves(page, 2);

  await press(page, "Standings");
  await press(page, "Play elsewhere");
  await sees(page, "#private-dialog", /can play as wasd.*Do not share it/);
  assert.equal(await page.$eval("#private-link", (element) => element.value), "");
  await press(page, "Show the link");
  const link = await page.$eval("#private-link", (element) => element.value);
  assert.equal((await site.player(link)).last.game.moves.length, 2);

  await press(page, "Forget it here");
  await press(page, "Yes, forget");
  await sees(page, "#join");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});
