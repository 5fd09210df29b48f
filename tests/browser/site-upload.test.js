// The front page's upload form.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

import { inBoth, inChromium, run, runJson, sample, scratchPath, until } from "./rig.js";
import { textOf, untilText } from "./rig/text.js";

const untilGame = (page, site, name) => {
  const { id } = runJson(["verify", sample(name)]);
  return until(page, (url) => location.href.startsWith(url), `${site.url}/g/${id}`);
};

inBoth("a pasted code leads to its page, under a prefix", async ({ open, serve }) => {
  const site = await serve({ prefix: "/games", insecure: true });
  const page = await open(`${site.url}/`);
  assert.match(await textOf(page, "#upload"), /Uploads are public/);
  await page.type("#replay", run(["share", sample("tiny.r2048")]));
  await page.click("#upload .primary");
  await untilGame(page, site, "tiny.r2048");
  assert.deepEqual(site.proxy.strays, []);
});

inBoth("a chosen file leads to its page, and a bad one says why", async (rig) => {
  rig.allow(/422/);
  const site = await rig.serve();
  const page = await rig.open(`${site.url}/`);
  const choose = async (path) => (await page.$("[type=file]")).uploadFile(path);
  await page.type("#replay", "hello");
  await page.click("#upload .primary");
  await untilText(page, "#upload .failure", "That is not a replay.");

  const bad = scratchPath("bad.r2048");
  writeFileSync(bad, readFileSync(sample("small-3x3.r2048")).subarray(0, -9));
  await choose(bad);
  await untilText(page, "#upload .failure", runFailing(["verify", bad, "--json"]).error.message);

  const huge = scratchPath("huge.r2048");
  writeFileSync(huge, Buffer.alloc((8 << 20) + 1));
  await choose(huge);
  await untilText(page, "#upload .failure", "at most 8 MiB");

  await choose(sample("daily.r2048"));
  await untilGame(page, site, "daily.r2048");
});

function runFailing(args) {
  try {
    return assert.fail(run(args));
  } catch (error) {
    return JSON.parse(error.stdout);
  }
}

inChromium("a dropped file leads to its page", async ({ open, serve }) => {
  const site = await serve();
  const page = await open(`${site.url}/`);
  const drop = (form, bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "game.r2048"));
    form.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
  };
  await page.$eval("#upload", drop, [...readFileSync(sample("tiny.r2048"))]);
  await untilGame(page, site, "tiny.r2048");
});

inChromium("there is no form when uploads are off", async ({ open, serve }) => {
  const page = await open(`${(await serve({ args: ["--no-uploads"] })).url}/`);
  assert.match(await textOf(page, "#contests"), /Free play/);
  assert.equal(await page.$("#upload"), null);
});
