// Invitations, and each reason why someone cannot play.

import assert from "node:assert/strict";

import {
  TamperingProxy,
  playMoves,
  press,
  resign,
  sees,
  seesMoves,
  signedIn,
  start,
} from "./play-support.js";
import { inChromium } from "./rig.js";

function newLink(site, player) {
  site.organise("invite", "spring", player, "--new-link");
  return site.invite("spring", player);
}

inChromium("someone who is too early is let in at the opening", async ({ open, serve }) => {
  const site = await serve();
  const page = await open(site.contest("later", "--opens", "+3h", "--open-entry"));
  await sees(page, "#heading", /Opens in 2.h 59.min/);
  await sees(page, "#entry-title", /Not open yet/);
  assert.ok(await page.$eval("#join", (element) => element.hidden));
  await page.goto(site.invite("later", "ada"));
  await sees(page, "#entry", /Not open yet\s+Your invitation is good/);

  // This device's clock is an hour slow, and the referee's is the one that counts.
  await page.evaluateOnNewDocument(() => {
    const now = Date.now;
    Date.now = () => now() - 3_600_000;
  });
  site.contest("soon", "--opens", "+30m");
  await page.goto(site.invite("soon", "ada"));
  await sees(page, "#entry-title", /Not open yet/);
  site.organise("edit", "soon", "--opens", new Date(Date.now() + 1000).toISOString());
  await sees(page, "#start");
});

inChromium(
  "closing a contest seals connected and absent players' games",
  async ({ open, serve }) => {
    const site = await serve();
    const address = site.contest("spring");
    const links = ["ada", "bo", "cy"].map((name) => site.invite("spring", name));
    const away = await open(links[0]);
    await start(away);
    await playMoves(away, 2);
    await press(away, "Standings");
    const page = await open(links[1]);
    await start(page);
    await playMoves(page, 1);

    site.organise("close", "spring");
    await sees(page, "#result[data-tone=good]", /Time is up.*The contest is over/);
    await page.goto(links[2]);
    await sees(page, "#entry-title", /This contest has closed/);
    await away.goto(address);
    await press(away, "See how ada's attempt ended");
    await sees(away, "#result[data-tone=good]", /Time is up/);
    await seesMoves(away, 2);
  },
);

inChromium("a missing, used-up or replaced invitation is explained", async (rig) => {
  rig.allow(/404/);
  const site = await rig.serve();
  const page = await rig.open(site.contest("spring", "--attempts", "1"));
  await sees(page, "#entry-title", /By invitation only/);

  const spent = site.invite("spring", "ada");
  await (await site.player(spent)).attempt(2);
  await page.goto(spent);
  await sees(page, "#entry-title", /No attempts left/);

  await page.goto(site.invite("spring", "bo"));
  await start(page);
  await playMoves(page, 2);
  const newer = newLink(site, "bo");
  await sees(page, "#entry", /This invitation does not work.*replaced/);
  await page.goto(newer);
  await seesMoves(page, 2);
});

inChromium("a second invitation, or a bad one, loses no token", async ({ open, serve }) => {
  const site = await serve();
  const address = site.contest("spring");
  const page = await open(site.invite("spring", "ada"));
  await start(page);
  await playMoves(page, 2);

  await page.evaluate((link) => (location.href = `${link}).`), site.invite("spring", "bo"));
  await sees(page, "#entry-title", /bo/);
  assert.equal(await page.evaluate(() => location.href), address);
  await page.evaluate(() => (location.hash = "0123abcd"));
  await sees(page, "#entry-title", /This invitation does not work/);
  await page.evaluate(() => (location.hash = "standings"));

  const tab = await open(address, { beside: page });
  assert.equal(await page.evaluate(() => location.hash), "#standings");
  await page.close();
  const labels = await tab.$$eval("#entry-actions :not(.minor)", (elements) =>
    elements.map((element) => element.textContent),
  );
  assert.deepEqual(labels, ["Play as bo", "Continue as ada"]);
  await press(tab, "Continue as ada");
  await seesMoves(tab, 2);
});

inChromium("a limit or an unknown refusal is shown in the referee's words", async (rig) => {
  const site = await rig.serve();
  const proxy = await TamperingProxy.start(site, rig.t);
  const refuse = (kind, message) => (proxy.toPlayer = () => ({ type: "error", kind, message }));
  refuse("limit", "the contest has no room for more players");
  const page = await rig.open(proxy.link(site.contest("open", "--open-entry")));
  await page.type("#join-name", "ada\n");
  await sees(page, "#join-refusal", /The contest has no room/);

  refuse("paused", "the contest is <b>paused</b>");
  await page.goto(proxy.link(site.invite("open", "bo")));
  await sees(page, "#entry-text", /The contest is <b>paused/);
  refuse("limit", "the referee has too many connections");
  await press(page, "Try again");
  await sees(page, "#entry-text", /too many connections\. Trying again/);
  proxy.toPlayer = (message) => message;
  await sees(page, "#start");
});

inChromium("a tab with a replaced invitation keeps the newer token", async (rig) => {
  const site = await rig.serve();
  site.contest("spring");
  const link = site.invite("spring", "ada");
  const older = await rig.open(link);
  await sees(older, "#start");
  await site.player(link);
  await sees(older, "#play-here");
  await sees(await rig.open(newLink(site, "ada"), { beside: older }), "#start");

  await older.bringToFront();
  await press(older, "Play here");
  await sees(older, "#entry-title", /This invitation does not work/);
  await press(older, "Play as ada");
  await sees(older, "#start");
});

inChromium("a new entrant whose first offer is lost keeps the name", async (rig) => {
  const site = await rig.serve();
  const proxy = await TamperingProxy.start(site, rig.t);
  const page = await rig.open(proxy.link(site.contest("open", "--open-entry")));
  const offered = new Promise((resolve) => (proxy.toPlayer = () => resolve()));
  await page.type("#join-name", "ada\n");
  await offered;
  proxy.toPlayer = (message) => message;
  await page.reload();
  await page.type("#join-name", "ada\n");
  await sees(page, "#start");
  assert.doesNotMatch(await page.evaluate(() => Object.keys(localStorage).join()), /join key/);
});

inChromium("an address or a look-alike is refused as a name", async ({ open, serve }) => {
  const site = await serve();
  const page = await open(site.contest("open", "--open-entry"));
  site.invite("open", "Alice");
  await sees(page, "#join-name");
  for (const [name, refusal] of [
    ["ada@example.org", /e-mail address/],
    ["AIice", /looks like it/],
  ]) {
    await page.$eval("#join-name", (element) => element.select());
    await page.type("#join-name", `${name}\n`);
    await sees(page, "#join-refusal", refusal);
  }
});

inChromium("each of two devices knows what the other has done", async ({ open, serve }) => {
  const site = await serve();
  const address = site.contest("cup", "--members", "--attempts", "2");
  const link = site.member("ada");
  const [phone, laptop] = [await signedIn(open, link, "ada"), await signedIn(open, link, "ada")];
  await phone.goto(address);
  await press(phone, "Play as ada");
  await start(phone);
  await playMoves(phone, 2);
  await press(phone, "Standings");

  await laptop.goto(address);
  await sees(laptop, "#entry-text", /An attempt is under way/);
  await press(laptop, "Continue as ada");
  await seesMoves(laptop, 2);
  await resign(laptop);

  await press(phone, "See how ada's attempt ended");
  await sees(phone, "#result-title", /Resigned/);
});

inChromium("where anyone may join the club, a name opens a members' contest", async (rig) => {
  rig.allow(/409/);
  const site = await rig.serve();
  const address = site.contest("cup", "--members");
  const guest = await rig.open(`${site.url}/`);
  await sees(guest, "#game-controls");
  await guest.goto(address);
  await guest.type("#join-name", "ada\n");
  await sees(guest, "#entry-actions", /Play as ada/);

  const stranger = await rig.open(address);
  await stranger.type("#join-name", "ada\n");
  await sees(stranger, "#join-refusal", /name/);
  await stranger.type("#join-name", " lovelace\n");
  await sees(stranger, "#entry-actions", /Play as ada lovelace/);

  site.command("club", "set", "--joining", "invited");
  await sees(await rig.open(address), "#entry-text", /open the link that the organiser sent/);
});
