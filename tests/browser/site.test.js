// The list of contests and a contest's page: live standings, and each page's download size.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";

import { eventually, inBoth, inChromium, PHONE } from "./rig.js";
import { follow, textOf, untilText } from "./rig/page.js";

const untilPlayers = (page, ...names) =>
  eventually(async () => {
    const shown = await page.$$eval("#rows .name", (elements) =>
      elements.map((element) => element.textContent),
    );
    assert.deepEqual(shown, names);
    return true;
  });

inBoth("standings update without losing focus or selection", async ({ open, serve }) => {
  const site = await serve({ prefix: "/games" });
  const address = site.contest("spring", "--open-entry");
  const { id } = await (await site.player(address, "ada")).attempt(20);
  await (await site.player(address, "<b>bo")).attempt(0);
  const page = await open(address);
  await untilPlayers(page, "ada", "<b>bo");
  await page.evaluate(() => {
    document.querySelector("#rows a").focus();
    getSelection().selectAllChildren(document.querySelector("#rows .name"));
  });

  await (await site.player(address, "<b>bo2")).attempt(Infinity);
  site.organise("disqualify", "spring", "<b>bo", "--why", "two <i>names");
  await untilText(page, "#rows", "Disqualified: two <i>names");
  const kept = await page.evaluate(() => [document.activeElement.href, String(getSelection())]);
  assert.deepEqual(kept, [`${site.url}/g/${id}`, "ada"]);
  assert.equal(await page.$$eval("#rows tbody", (rows) => rows.length), 3);

  site.organise("close", "spring");
  await page.evaluate(() => document.dispatchEvent(new Event("standings-changed")));
  await untilText(page, "#standings h2", "Final standings");
  assert.deepEqual(site.proxy.strays, []);
});

inChromium("rows that change places keep their focus and details", async ({ open, serve }) => {
  const page = await open(`${(await serve()).url}/contests`);
  const outcomes = await page.evaluate(async () => {
    const { morph } = await import(new URL("morph.js", document.scripts[0].src));
    const list = (keys) => {
      const rows = [...keys].map((key) => `<details data-key=${key}><summary>${key}</details>`);
      return new DOMParser().parseFromString(`<div>${rows.join("")}`, "text/html").body.firstChild;
    };
    const shown = document.body.appendChild(list("abcd"));
    shown.children[1].open = true;
    shown.children[1].firstChild.focus();
    return ["dcba", "bxd", "dyxb", "abcd"].map((keys) => {
      morph(shown, list(keys));
      const parts = [shown, document.activeElement, shown.querySelector("[open]")];
      return parts.map((element) => element.textContent).join(" ");
    });
  });
  assert.deepEqual(outcomes, ["dcba b b", "bxd b b", "dyxb b b", "abcd b b"]);
});

inChromium("pages turn, and players are found, without a reload", async ({ open, serve }) => {
  const site = await serve();
  const address = site.contest("spring", "--open-entry");
  const names = Array.from({ length: 27 }, (_, number) => `p${10 + number}`);
  await Promise.all(names.map(async (name) => (await site.player(address, name)).attempt(0)));
  const page = await open(address, { screen: PHONE });
  await page.evaluate(() => (window.isSamePage = true));
  await page.click("[rel=next]");
  await untilPlayers(page, "p35", "p36");
  await page.type("[name=find]", "P33");
  await untilPlayers(page, "p33");
  await page.evaluate(() => history.back());
  await untilPlayers(page, ...names.slice(0, 25));
  const state = () => [window.isSamePage, document.querySelector("[name=find]").value];
  assert.deepEqual(await page.evaluate(state), [true, ""]);
});

inChromium("one's own row is a tap away, and a search moves nothing", async ({ open, serve }) => {
  const site = await serve();
  const address = site.contest("spring", "--open-entry");
  const join = async (name) => (await site.player(address, name)).attempt(0);
  await Promise.all(Array.from({ length: 30 }, (_, number) => join(`p${10 + number}`)));
  await (await site.player(address, "playing")).start();
  const link = site.invite("spring", "zz Maximiliane Oberhauser");
  await (await site.player(link)).attempt(0);
  const page = await open(link, { screen: { ...PHONE, width: 360 } });
  await untilText(page, "#own", "You are 1st");
  await page.click("#own a");
  await untilText(page, "#rows", "Oberhauser");
  const lines = await page.$eval("#you .name", (name) => {
    const range = new Range();
    return [...name.textContent.matchAll(/\S+/g)].map((word) => {
      range.setStart(name.firstChild, word.index);
      range.setEnd(name.firstChild, word.index + word[0].length);
      return range.getClientRects().length;
    });
  });
  assert.deepEqual(lines, [1, 1, 1], "no word is broken");

  await page.goto(address);
  await untilText(page, "#playing", "Watch");
  await page.focus("[name=find]");
  const place = () => page.$eval("[name=find]", (field) => field.getBoundingClientRect().top);
  const before = await place();
  await page.type("[name=find]", "p33");
  await untilPlayers(page, "p33");
  assert.ok(Math.abs((await place()) - before) < 1);
});

inChromium("a countdown goes by the referee's clock", async ({ open, serve }) => {
  const site = await serve();
  const address = site.contest("spring", "--opens", "+150m", "--closes", "2099-01-01T00:30:00Z");
  const prepare = async (page) => {
    await page.emulateTimezone("Asia/Tokyo");
    await page.evaluateOnNewDocument(() => {
      const now = Date.now;
      Date.now = () => now() + 86_400_000 + (window.skipped ?? 0);
      // A hidden page does not refresh, and a refresh would set the clock again.
      Object.defineProperty(document, "hidden", { value: true });
    });
  };
  const page = await open(address, { prepare });
  assert.match(await textOf(page, "#heading"), /Opens in 2\sh (2\d|30)\smin/);
  assert.match(await textOf(page, "#terms"), /9:30/);
  await page.evaluate(() => (window.skipped = 3_600_000));
  await untilText(page, "#heading", "Opens in 1\u00a0h");
});

inChromium("a page says when it is out of date, and recovers", async ({ open, serve, allow }) => {
  allow(/ERR_|Failed to load/);
  const site = await serve({ prefix: "" });
  const page = await open(`${site.url}/contests`);
  site.proxy.cut({ stayDown: true });
  await page.waitForSelector("#stale", { visible: true });
  site.contest("spring", "--listed");
  site.proxy.restore();
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await untilText(page, "#contests", "spring");
  await page.waitForSelector("#stale", { hidden: true });
});

inChromium("a hidden tab asks for nothing until it is seen again", async ({ open, serve }) => {
  const page = await open(`${(await serve()).url}/contests`, {
    prepare: (page) => page.evaluateOnNewDocument(spy),
  });
  // This replaces the page's timers, so that the test need not wait for them.
  function spy() {
    const state = (window.state = { isHidden: false, timers: [], fetches: 0 });
    Object.defineProperty(document, "hidden", { get: () => state.isHidden });
    window.setTimeout = (act) => state.timers.push(act);
    window.fetch = () => new Promise(() => (state.fetches += 1));
  }
  const fetches = await page.evaluate(() => {
    const { state } = window;
    state.isHidden = true;
    const due = state.timers.splice(0);
    for (const act of due) act();
    const whileHidden = state.fetches;
    state.isHidden = false;
    document.dispatchEvent(new Event("visibilitychange"));
    return [due.length, whileHidden, state.fetches];
  });
  assert.deepEqual(fetches, [1, 0, 1]);
});

inChromium("each 404 page links to the front page", async ({ open, serve, allow }) => {
  allow(/404/);
  const site = await serve({ prefix: "/games" });
  const page = await open(`${site.url}/contests`);
  for (const path of ["c/nothing", "c/<b>", "w/12", `w/${"0".repeat(64)}`, "no/such/page"]) {
    assert.equal((await page.goto(`${site.url}/${path}`)).status(), 404);
    assert.match(await textOf(page, "main"), /Not found\s+There is no such .*\./);
    assert.equal(await page.$eval("main a", (link) => link.href), `${site.url}/`);
  }
  assert.deepEqual(site.proxy.strays, []);
});

inChromium("everything can be read without JavaScript", async ({ open, serve }) => {
  const site = await serve({ prefix: "/games" });
  const address = site.contest("spring", "--open-entry", "--closes", "+3d");
  const { id } = await (await site.player(address, "ada")).attempt(9);
  await (await site.player(address, "bo")).start();
  const page = await open(`${site.url}/open`, { javaScript: false });
  const shown = () => page.$eval("main", (main) => main.innerText);
  assert.match(await shown(), /replay2048 share REPLAY --to http/);
  await follow(page, ".masthead [href$=contests]");
  await follow(page, "#contests a");
  assert.match(await shown(), /Closes in [23]\sd.*ada.*bo.*Anyone may watch.*UTC/s);
  await page.type("[name=find]", "AD");
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  assert.match(await shown(), /Found 1 player/);
  await follow(page, "#rows .score a");
  assert.equal(page.url(), `${site.url}/g/${id}`);
});

inChromium("no page is over 80 KB with all that it loads", async ({ open, serve, t }) => {
  const site = await serve();
  const address = site.contest("spring", "--open-entry", "--size", "8x8", "--count", "mean:6");
  // The heaviest standings: the longest names, and more games than a row shows.
  const fill = async (_, seed) => {
    // A hash gives names that compress as badly as random ones, and are the same in every run.
    const noise = createHash("shake256", { outputLength: 128 }).update(`${seed}`).digest();
    const name = String.fromCodePoint(
      ...Array.from({ length: 64 }, (_, at) => 0x20000 + (noise.readUInt16BE(2 * at) % 0xa6d0)),
    );
    const player = await site.player(address, name);
    for (let attempt = 0; attempt < 6; attempt++) await player.attempt(attempt);
    const { id } = player.last.sealed;
    return { id, ...(await player.start()) };
  };
  const [{ id, commitment }] = await Promise.all(Array.from({ length: 26 }, fill));
  const pages = {
    front: "",
    contest: "c/spring",
    watch: `w/${commitment}`,
    viewer: `g/${id}`,
    practice: "practice",
  };
  for (const [name, path] of Object.entries(pages)) {
    const loaded = new Set();
    const note = (request) => /^http(?!.*\/api\/)/.test(request.url()) && loaded.add(request.url());
    const page = await open(`${site.url}/${path}`, { prepare: (page) => page.on("request", note) });
    await page.close();
    let bytes = 0;
    for (const url of loaded) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
    t.diagnostic(`${name}: ${bytes} bytes in ${loaded.size} files`);
    assert.ok(loaded.size > 3 && bytes <= 80_000, name);
  }
});
