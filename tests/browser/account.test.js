// Signing in, and looking after one's membership.

import assert from "node:assert/strict";

import {
  CONNECTION_ERRORS,
  playMoves,
  press,
  resign,
  sees,
  seesMoves,
  signedIn,
  start,
} from "./play-support.js";
import { PHONE, inBoth, inChromium, run, sample, until } from "./rig.js";
import { follow, textOf } from "./rig/page.js";

async function play(page, address) {
  await page.goto(address);
  await press(page, "Play as");
  await start(page);
}

inBoth("one link signs in for good, even if storage is purged in mid-game", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  const site = await rig.serve({ prefix: "/games", insecure: true });
  const page = await signedIn(rig.open, site.member("Zoë"), "Zoë");
  assert.deepEqual(await page.evaluate(() => [location.hash, document.cookie]), ["", ""]);
  const contest = site.contest("inner", "--members", "--private");
  await play(page, contest);
  await playMoves(page, 3);

  await page.goto(`${site.url}/me`);
  await page.evaluate(() => localStorage.clear());
  await page.goto(contest);
  await press(page, "Continue as");
  await seesMoves(page, 3);
  await resign(page);
  await page.goto(`${site.url}/u/Zoë`);
  await sees(page, "#games table", /inner/);
  assert.deepEqual(site.proxy.strays, []);
});

inChromium(
  "a guest takes a name, adds a device by link and by password, and revokes one",
  async (rig) => {
    rig.allow(/401/);
    const site = await rig.serve();
    const phone = await rig.open(`${site.url}/me`);
    await follow(phone, "#guest");
    await sees(phone, "#game-controls");
    await phone.goto(`${site.url}/c/lobby`);
    await press(phone, "Continue as");
    await sees(phone, "#game-controls");
    await resign(phone);
    await phone.goto(`${site.url}/me`);
    await phone.type("#name input", "ada");
    await follow(phone, "#name button");
    assert.equal(JSON.parse(site.command("member", "list", "--json")).games, 1);

    await phone.type("#password [type=password]", "correct horse");
    await follow(phone, "#password button");
    await phone.click("#link-device");
    await sees(phone, "#device-qr");
    const laptop = await signedIn(rig.open, await textOf(phone, "#device-url"), "ada");
    await follow(laptop, "[data-revoke]");

    await phone.reload();
    await phone.type("#sign-in [name=player]", "Ada");
    await phone.type("#sign-in [name=password]", "correct hors");
    await phone.click("#sign-in button");
    await sees(phone, "#status", /another password/);
    await phone.type("#sign-in [name=password]", "e");
    await follow(phone, "#sign-in button");
    await sees(phone, "h1", /signed in as ada$/);
  },
);

inChromium("another member's link asks before it replaces whoever is signed in", async (rig) => {
  const site = await rig.serve();
  const page = await signedIn(rig.open, site.member("ada"), "ada");
  await page.goto(site.member("bo"));
  await sees(page, "#switch");
  await follow(page, "#switch-yes");
  await sees(page, "h1", /signed in as bo$/);
});

inChromium("a guest who opens a member's link is asked one question", async (rig) => {
  const site = await rig.serve();
  const page = await rig.open(`${site.url}/`, { screen: PHONE });
  await sees(page, "#game-controls");
  await playMoves(page, 1);
  await page.goto(site.member("ada"));
  await sees(page, "#switch", /Sign in with this link\?.*as a guest do not come along/);
  assert.equal((await page.$eval("main", (main) => main.innerText)).includes("Take a name"), false);
  // A second question would be a dialog, which nothing here answers.
  await follow(page, "#switch-yes");
  await sees(page, "h1", /^You are signed in as ada$/);
  await follow(page, "main [href=contests]");
  await sees(page, "h1", /Contests/);
});

inBoth("an invitation opens a private contest", async (rig) => {
  rig.allow(/404/);
  const site = await rig.serve();
  site.contest("inner", "--private");
  const page = await rig.open(site.invite("inner", "ada"));
  await start(page);
  await resign(page);
  assert.equal((await fetch(`${site.url}/c/inner`)).status, 404);
});

inChromium("a contest that is made private in mid-game still gives the result", async (rig) => {
  rig.allow(/404/);
  const site = await rig.serve();
  site.contest("cup");
  const page = await rig.open(site.invite("cup", "ada"));
  await start(page);
  site.organise("edit", "cup", "--private", "--force");
  await resign(page);
  await sees(page, "#verdict", /Every tile checks out/);
});

inChromium("someone who leaves the club and joins again starts afresh", async (rig) => {
  rig.allow(/401|WebSocket/);
  const site = await rig.serve();
  const page = await signedIn(rig.open, site.member("ada"), "ada");
  await page.goto(`${site.url}/`);
  await sees(page, "#game-status", /Swipe/);
  await page.goto(`${site.url}/me`);
  page.once("dialog", (dialog) => dialog.accept());
  await follow(page, "#leave-club");
  await page.goto(site.member("ada"));
  await sees(page, "h1", /signed in as ada$/);
  await page.goto(`${site.url}/`);
  await sees(page, "#game-status", /Swipe/);
});

inChromium("a place that the browser held before signing in can be added", async (rig) => {
  const site = await rig.serve();
  site.contest("spring");
  const page = await rig.open(site.invite("spring", "A. L."));
  await start(page);
  await resign(page);
  await page.goto(site.member("ada"));
  await sees(page, "#entries li", /in spring/);
  await follow(page, "#entries button");
  assert.equal(JSON.parse(site.organise("standings", "spring", "--json")).player, "ada");
});

inChromium("whoever sent an upload corrects and withdraws it, with no account", async (rig) => {
  const site = await rig.serve();
  const page = await rig.open(`${site.url}/open`);
  page.on("dialog", (dialog) => dialog.accept());
  await page.type("#replay", run(["share", sample("tiny.r2048")]));
  await follow(page, "#upload .primary");
  await page.click("#make-link");
  await sees(page, "#link");
  const game = await textOf(page, "#link");
  await page.goto(`${site.url}/me`);
  await page.click("#uploads li button");
  await sees(page, "#correct");
  await page.type("#correct textarea", "My first game");
  await follow(page, "#correct button");
  assert.equal((await (await fetch(`${game}.json`)).json()).note, "My first game");
  await follow(page, "#uploads li button:last-child");
  await until(page, () => document.getElementById("uploads").hidden);
  assert.equal((await fetch(game)).status, 404);
});

inChromium("a shared browser mixes up no two people", async (rig) => {
  rig.allow(CONNECTION_ERRORS);
  const site = await rig.serve();
  const [ada, bo] = ["ada", "bo"].map((name) => site.member(name));
  site.contest("spring", "--window", "30m");
  const page = await signedIn(rig.open, ada, "ada");
  await page.goto(site.invite("spring", "cy"));
  await sees(page, "#entry-text", /You then have 30/);
  await start(page);
  await sees(page, "#game-terms", /Closes in (29|30)/);
  await resign(page);
  assert.equal(JSON.parse(site.organise("standings", "spring", "--json")).player, "cy");

  await page.goto(`${site.url}/c/lobby`);
  const body = JSON.stringify({ token: bo.split("#")[1] });
  await page.evaluate(
    (body) => fetch("/api/session", { method: "POST", body }).then(() => {}),
    body,
  );
  await press(page, "Play as ada");
  await sees(page, "#entry-actions", /Play as bo/);
});
