// What a released site stored in a browser must always load. The fixture is never regenerated.

import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";

import { press, resign, sees, seesMoves } from "./play-support.js";
import { inChromium, until } from "./rig.js";

/** A site on the data folder of a frozen set, and what a browser had stored for it. */
async function frozenSite(serve, set) {
  const frozen = new URL(`../frozen/${set}/`, import.meta.url);
  const site = await serve();
  await site.kill();
  rmSync(site.data, { recursive: true });
  cpSync(new URL("data", frozen), site.data, { recursive: true });
  await site.start();
  return [site, JSON.parse(readFileSync(new URL("browser.json", frozen), "utf8"))];
}

inChromium("a stored attempt is resumed, and its seal is checked", async ({ open, serve }) => {
  const [site, stored] = await frozenSite(serve, "referee-v2");
  const page = await open(`${site.url}/contests`);
  await page.evaluate((stored) => void Object.assign(localStorage, stored), stored);
  await page.goto(`${site.url}/`);
  await seesMoves(page, 4);
  await page.goto(`${site.url}/c/lobby`);
  await press(page, "Continue");
  await seesMoves(page, 4);
  await resign(page);
  await sees(page, "#result[data-tone=good]", /Resigned: 12 points.*could not have chosen/);
});

inChromium("a member is still signed in, and can withdraw an upload", async ({ open, serve }) => {
  const [site, stored] = await frozenSite(serve, "referee-v3");
  const page = await open(`${site.url}/contests`);
  await page.evaluate((stored) => {
    document.cookie = stored.cookie;
    Object.assign(localStorage, stored.localStorage);
  }, stored);
  await page.goto(`${site.url}/me`);
  await sees(page, "h1", /Zoë/);
  const upload = "[data-upload='24c38b640dc2097525cdcfd1b6973bbe']";
  page.on("dialog", (dialog) => dialog.accept());
  await page.click(`${upload} button:last-child`);
  await until(page, () => localStorage.getItem("replay2048 / uploads") === "[]");
  const game = await fetch(`${site.url}/g/24c38b640dc2097525cdcfd1b6973bbe`);
  assert.equal(game.status, 404);
});
