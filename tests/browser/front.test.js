// The front page's game, the end of a game, and a newcomer's way to a name.

import assert from "node:assert/strict";

import {
  CONNECTION_ERRORS,
  boardOf,
  legalDirections,
  playMoves,
  playToTheEnd,
  press,
  sealedGame,
  sees,
  seesMoves,
  signedIn,
  start,
  type,
} from "./play-support.js";
import {
  LANDSCAPE,
  LAPTOP,
  PHONE,
  SMALL_PHONE,
  eventually,
  inBoth,
  inChromium,
  swipe,
  until,
} from "./rig.js";
import { follow, outOfSight, textOf } from "./rig/page.js";

const isReady = (page) => sees(page, "#game-status", /Swipe/);

inBoth("a stranger plays at once, takes a name afterwards, and keeps the game", async (rig) => {
  const site = await rig.serve({ prefix: "/games", insecure: true });
  const page = await rig.open(`${site.url}/?size=2x4`);
  await isReady(page);
  await playToTheEnd(page);
  const { score } = await sealedGame(site, page);
  const sum = (await boardOf(page)).flat().reduce((total, tile) => total + tile);
  await sees(page, "#result-facts", new RegExp(`^Board sum ${sum}Would rank 1 of 1$`));
  await sees(page, "#result-loss", /How it ended\. \w+/);
  assert.doesNotMatch(await page.$eval("body", (body) => body.textContent), /nonce|commitment/i);

  await page.type("#keep-name", "Zoë\n");
  await sees(page, "#result-facts", /Rank 1 of 1/);
  const leaders = await (await fetch(`${site.direct}/api/leaderboards/2x4`)).json();
  assert.deepEqual([leaders[0].player, leaders[0].score], ["Zoë", score]);
  await press(page, "Again");
  await isReady(page);
  assert.equal(await textOf(page, "#game-best"), score.toLocaleString("en"));
  assert.deepEqual(site.proxy.strays, []);
});

inChromium("each size is whole on each screen, and takes swipes", async ({ open, serve }) => {
  const site = await serve();
  const page = await open(`${site.url}/`, { screen: PHONE });
  for (const size of ["4x4", "3x4", "3x3", "2x4"]) {
    await follow(page, `.tabs [href$="${size}"]`);
    await isReady(page);
    assert.equal((await boardOf(page)).length, Number(size[0]));
    for (const screen of [SMALL_PHONE, LANDSCAPE, LAPTOP, PHONE]) {
      await page.setViewport({ ...PHONE, width: screen.width, height: screen.height });
      assert.deepEqual(await outOfSight(page, "#game-board, #game-score, #resign"), []);
    }
    await playMoves(page, 2, (direction) => swipe(page, "#game-board", direction));
    // A swipe that starts on a button is the swipe, and not the button.
    const [direction] = legalDirections(await boardOf(page));
    const other = { U: "D", D: "U", L: "R", R: "L" }[direction];
    await swipe(page, `#pad [data-direction=${other}]`, direction, 30);
    await seesMoves(page, 3);
    await sees(page, "#game-spoken", new RegExp(`Moved ${direction.toLowerCase()}`));
  }
});

inChromium("a game waits through Back, a new tab and cleared storage", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  const site = await rig.serve();
  const page = await rig.open(`${site.url}/contests`);
  await page.goto(`${site.url}/`);
  await isReady(page);
  await playMoves(page, 3);
  const board = await boardOf(page);
  await page.evaluate(() => history.back());
  await sees(page, "#game-status", /Go back once more/);
  await page.evaluate(() => history.back());
  await sees(page, "h1", /Contests/);

  await page.evaluate(() => localStorage.clear());
  const tab = await rig.open(`${site.url}/`, { beside: page });
  await seesMoves(tab, 3);
  assert.deepEqual(await boardOf(tab), board);
  await tab.click("#resign");
  await tab.click("#resign-confirm");
  await isReady(tab);
});

inChromium("a guest who signs in and comes Back plays on as the member", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  const site = await rig.serve();
  const link = site.member("ada");
  await (await site.playerFor(link, "lobby")).attempt(20);
  const page = await rig.open(`${site.url}/`);
  await isReady(page);
  await page.goto(link);
  await sees(page, "h1", /signed in as ada$/);
  await page.evaluate(() => history.back());
  await sees(page, "#game-best", /^[1-9]/);
  await isReady(page);
});

inChromium("taps that were meant for the board leave the result alone", async ({ open, serve }) => {
  const site = await serve();
  // The page's clock stands still, so that each tap follows the last at once.
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      window.now = Date.now();
      Date.now = () => window.now;
    });
  const page = await open(`${site.url}/?size=2x4`, { screen: SMALL_PHONE, prepare });
  await isReady(page);
  while (legalDirections(await boardOf(page)).length > 0) {
    await playMoves(page, 1, (direction) => swipe(page, "#game-board", direction, 30));
  }
  await sees(page, "#result");
  assert.deepEqual(await outOfSight(page, "#game-board, #next, #result-view, #result-share"), []);
  for (const id of ["#next", "#result-view", "#next"]) await page.tap(id);
  await sees(page, "#result-loss", /How it ended/);
  await page.evaluate(() => (window.now += 1000));
  await page.tap("#next");
  await isReady(page);
});

inChromium("the daily is a tap away, and gives a streak and a line to paste", async (rig) => {
  const site = await rig.serve();
  const page = await rig.open(`${site.url}/`);
  await isReady(page);
  await follow(page, ".masthead [href$=daily]");
  await sees(page, "#entry-text", /Starting uses an attempt/);
  await press(page, "Play now");
  await sees(page, "#game-controls");
  await playToTheEnd(page);
  await page.type("#keep-name", "ada\n");
  const line =
    /^Daily, round 1: [\d,]+ points · \d+ tile · rank 1 of 1 · 1-day streak http\S+\/g\/\w+$/;
  await sees(page, "#result-line", line);

  await press(page, "Standings");
  await sees(page, "#entry", /Your result: [\d,]+\s+No attempts left/);
  assert.equal(await textOf(page, "#entry-actions"), "Review your game");
  await sees(page, "#you", /ada/);
  await page.goto(`${site.url}/contests`);
  await sees(page, "[data-key=daily-1]", /No attempts left\s*View/);
});

inChromium("a guest who comes back to the daily finds their result", async ({ open, serve }) => {
  const site = await serve();
  const page = await open(`${site.url}/daily`, { screen: PHONE });
  await press(page, "Play now");
  await sees(page, "#game-help", /^Swipe to move the tiles\.$/);
  await playToTheEnd(page);
  await sees(page, "#keep");
  await swipe(page, "#game-board", "U");
  assert.deepEqual(await outOfSight(page, "#game-contest"), []);
  const { score } = await sealedGame(site, page);
  const replay = await page.$eval("#result-view", (link) => link.pathname);

  const later = await open(`${site.url}/daily`, { beside: page });
  await sees(later, "#entry-title", new RegExp(`^Your result: ${score.toLocaleString("en")}$`));
  await sees(later, "#rows", /No one with a name has played yet/);
  await later.type("#join-name", "ada\n");
  await sees(later, "#you", /ada/);
  await sees(later, "#entry-actions", /Review your game/);
  await follow(later, "#entry-actions button");
  assert.equal(new URL(later.url()).pathname, replay);
});

inChromium("joining on a stalled line says so, and then goes on", async ({ open, serve }) => {
  const site = await serve({ prefix: "" });
  const pages = [await open(`${site.url}/daily`), await open(site.contest("cup", "--open-entry"))];
  await pages[1].type("#join-name", "ada");
  site.proxy.stall();
  for (const page of pages) {
    await page.bringToFront();
    await press(page, "Play");
    await sees(page, "#entry button", /Joining…/);
  }
  site.proxy.restore();
  await sees(pages[0], "#game-controls");
  await sees(pages[1], "#start");
});

inChromium("where strangers may not play, the front page is practice", async ({ open, serve }) => {
  const site = await serve();
  site.command("club", "set", "--name", "Tile <b>Club", "--joining", "invited");
  const page = await open(`${site.url}/`);
  await sees(page, ".masthead", /Tile <b>Club/);
  await sees(page, "#unranked", /Members sign in/);
  await type(page, "LDRU");
  await sees(page, "#moves", /^[1-4]$/);

  const member = await signedIn(open, site.member("ada"), "ada");
  await member.goto(`${site.url}/`);
  await isReady(member);
});

inChromium("a lost race has no time, and the disqualified are offered no game", async (rig) => {
  const site = await rig.serve();
  const address = site.contest("race", "--count", "race:1024", "--size", "3x3");
  const page = await rig.open(site.invite("race", "ada"));
  await start(page);
  await playToTheEnd(page);
  assert.equal(await textOf(page, "#result-title"), "Game over: no 1024 tile, so no time");
  site.organise("disqualify", "race", "ada", "--why", "two names");
  const tab = await rig.open(address, { beside: page });
  await sees(tab, "#entry-title", /You have been disqualified/);
  assert.equal(await textOf(tab, "#entry-actions"), "");
});

inChromium("a chat app's browser leaves an invitation in the address", async ({ open, serve }) => {
  const site = await serve();
  site.contest("spring");
  const prepare = (page) => page.setUserAgent("Mozilla/5.0 (iPhone) Mobile MicroMessenger/8.0");
  for (const [link, selector] of [
    [site.invite("spring", "ada"), "#start"],
    [site.member("bo"), "#link-device"],
  ]) {
    const inApp = await open(link, { prepare });
    await sees(inApp, "#start, #in-app");
    const browser = await open(await inApp.evaluate(() => location.href));
    await sees(browser, selector);
    assert.equal(await browser.evaluate(() => location.hash), "");
  }
});

inChromium("every board has a size without container units", async ({ open, serve }) => {
  const site = await serve();
  site.contest("spring");
  // Safari 15 knows none of these words.
  const prepare = async (page) => {
    await page.setRequestInterception(true);
    page.on("request", async (request) => {
      if (!/\.(css|js)$/.test(request.url())) return request.continue();
      const response = await fetch(request.url());
      const body = (await response.text()).replace(/container|cq[wh]|color-mix/g, "x$&");
      await request.respond({ contentType: response.headers.get("content-type"), body });
    });
  };
  const bo = await site.player(site.invite("spring", "bo"));
  const { page: game } = await bo.attempt(9);
  const watch = `/w/${(await bo.start()).commitment}`;
  const invitation = site.invite("spring", "ada").replace(site.url, "");
  for (const path of ["/", invitation, game, watch]) {
    const page = await open(site.url + path, { screen: SMALL_PHONE, prepare });
    if (path === invitation) await start(page);
    await until(page, () => document.querySelector(".tile")?.offsetWidth > 50);
    await eventually(async () => {
      const [tile, digits] = await page.$eval(".tile > span", (span) => [
        span.offsetWidth,
        parseFloat(getComputedStyle(span).fontSize),
      ]);
      return digits > 0.4 * tile && digits < 0.6 * tile;
    }, path);
    assert.deepEqual(await outOfSight(page, "#board, #game-board"), [], path);
  }
});

inChromium("the site can be added to a home screen", async ({ open, serve }) => {
  const site = await serve({ prefix: "/games" });
  const page = await open(`${site.url}/contests`);
  const { errors, manifest } = await (await page.createCDPSession()).send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.startUrl], [[], `${site.url}/`]);
  const widthOf = async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    return image.width;
  };
  const widths = manifest.icons.map(({ url }) => page.evaluate(widthOf, url));
  assert.deepEqual(await Promise.all(widths), [180, 192, 512]);
});
