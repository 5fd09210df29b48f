// What a released site stored in a browser must always load. The fixture is never regenerated.

import { cpSync, readFileSync, rmSync } from "node:fs";

import { press, resign, sees, seesMoves } from "./play-support.js";
import { inChromium } from "./rig.js";

const FROZEN = new URL("../frozen/referee-v2/", import.meta.url);

inChromium("a stored attempt is resumed, and its seal is checked", async ({ open, serve }) => {
  const site = await serve();
  await site.kill();
  rmSync(site.data, { recursive: true });
  cpSync(new URL("data", FROZEN), site.data, { recursive: true });
  await site.start();

  const page = await open(`${site.url}/contests`);
  const stored = JSON.parse(readFileSync(new URL("browser.json", FROZEN), "utf8"));
  await page.evaluate((stored) => void Object.assign(localStorage, stored), stored);
  await page.goto(`${site.url}/`);
  await seesMoves(page, 4);
  await page.goto(`${site.url}/c/lobby`);
  await press(page, "Continue");
  await seesMoves(page, 4);
  await resign(page);
  await sees(page, "#result[data-tone=good]", /Resigned: 12 points.*could not have chosen/);
});
