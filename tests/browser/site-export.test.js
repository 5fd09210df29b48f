// An export's pages, with no server.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { inBoth, scratchPath, until } from "./rig.js";

inBoth("an export is read and played from its folder", async ({ open, serve, allow }) => {
  const site = await serve();
  const address = site.contest("spring", "--open-entry");
  const { score } = await (await site.player(address, "Ada <3")).attempt(30);
  site.organise("close", "spring");
  const folder = scratchPath("spring #1");
  site.organise("export", "spring", folder);
  await site.kill();

  const root = pathToFileURL(folder).href;
  allow({ test: (text) => text.startsWith(`a request to another origin: ${root}/assets/`) });
  const page = await open(`${root}/index.html`);
  const link = await page.$eval(".score a", (element) => [
    element.textContent,
    getComputedStyle(element).display,
  ]);
  assert.deepEqual(link, [score.toLocaleString("en"), "block"], "with its style sheet");
  await page.click(".score a");
  await until(page, () => document.readyState === "complete" && document.getElementById("stage"));
  assert.equal(await page.$eval("h1", (element) => element.textContent), "Ada <3");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await until(page, () => parseInt(document.getElementById("move").textContent) === 1);
  assert.ok(existsSync(new URL(await page.$eval("#downloads a", (element) => element.href))));
  await page.click("#contest");
  await until(page, () => document.getElementById("standings"));
});
