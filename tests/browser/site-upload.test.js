// Opening a replay, making a link to it, and bringing in a history.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

import { sees, signedIn } from "./play-support.js";
import { inBoth, inChromium, run, runJson, sample, scratchPath, until } from "./rig.js";
import { textOf, untilText } from "./rig/page.js";

const idOf = (name) => runJson(["verify", sample(name)]).id;
const isOpened = (page) => sees(page, ".labels", /Not shared/);

inBoth("a pasted code is shown, and has a link only once one is made", async ({ open, serve }) => {
  const site = await serve({ prefix: "/games", insecure: true });
  const page = await open(`${site.url}/open`);
  await page.type("#replay", run(["share", sample("tiny.r2048")]));
  await page.click("#upload .primary");
  await isOpened(page);
  await sees(page, "#review-figures");
  const paths = [new URL(page.url()).pathname.replace("/games", ""), `/g/${idOf("tiny.r2048")}`];
  const statuses = () =>
    Promise.all(paths.map(async (it) => (await fetch(site.direct + it)).status));
  assert.deepEqual(await statuses(), [404, 404]);

  await page.click("#make-link");
  await sees(page, "#link");
  assert.equal(await textOf(page, "#link"), site.url + paths[1]);
  assert.deepEqual(await statuses(), [404, 200]);
  assert.equal(await page.evaluate(() => location.href), site.url + paths[1]);

  await page.goto(`${site.url}/open`);
  await page.type("#replay", `Look: ${site.url}${paths[1]}#3.`);
  await page.click("#upload .primary");
  await sees(page, "#move", /^3$/);
  assert.deepEqual(site.proxy.strays, []);
});

inBoth("a chosen file leads to its page, and a bad one says why", async (rig) => {
  rig.allow(/422/);
  const site = await rig.serve();
  const page = await rig.open(`${site.url}/open`);
  const choose = async (path) => (await page.$("[type=file]")).uploadFile(path);
  await page.type("#replay", "hello");
  await page.click("#upload .primary");
  await untilText(page, "#upload .failure", "That is not a replay.");

  const saved = scratchPath("game.html");
  run(["convert", sample("tiny.r2048"), saved]);
  await choose(saved);
  await untilText(page, "#upload .failure", "web pages are only for watching");

  const bad = scratchPath("bad.r2048");
  writeFileSync(bad, readFileSync(sample("small-3x3.r2048")).subarray(0, -9));
  await choose(bad);
  await untilText(page, "#upload .failure", runFailing(["verify", bad, "--json"]).error.message);

  const huge = scratchPath("huge.r2048");
  writeFileSync(huge, Buffer.alloc((8 << 20) + 1));
  await choose(huge);
  await untilText(page, "#upload .failure", "at most 8 MiB");

  await choose(sample("daily.r2048"));
  await isOpened(page);
});

function runFailing(args) {
  try {
    return assert.fail(run(args));
  } catch (error) {
    return JSON.parse(error.stdout);
  }
}

inChromium("a file that is dropped on the front page is checked with its name", async (rig) => {
  rig.allow(/422/);
  const site = await rig.serve();
  const page = await rig.open(`${site.url}/`);
  const file = scratchPath("game.vrs");
  run(["convert", sample("daily.r2048"), file]);
  const { score } = runJson(["verify", sample("daily.r2048")]);
  const drop = (body, bytes, name) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    body.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
  };
  const claiming = (score) => [[...readFileSync(file)], `ada_4x4_2026-01-02_${score}.vrs`];
  await page.$eval("body", drop, ...claiming(score + 4));
  await sees(page, "#opening", /That replay is rejected.*score/);
  await page.$eval("body", drop, ...claiming(score));
  await isOpened(page);
  assert.equal(await textOf(page, "#player"), "ada");
});

inChromium("a hung upload is given up, and can be tried again", async ({ open, serve }) => {
  const site = await serve({ prefix: "" });
  const page = await open(`${site.url}/open`);
  await page.evaluate(() => {
    const after = setTimeout;
    window.setTimeout = (act, delay) =>
      delay >= 20_000 ? void (window.giveUp = act) : after(act, delay);
  });
  await page.type("#replay", run(["share", sample("tiny.r2048")]));
  site.proxy.stall();
  await page.click("#upload .primary");
  await until(page, () => window.giveUp && (window.giveUp(), true));
  await untilText(page, "#upload .failure", "The site has not answered");
  site.proxy.restore();
  await page.click("#upload .primary");
  await isOpened(page);
});

inChromium(
  "a stranger may open a replay, but not publish it, unless uploads are off",
  async (rig) => {
    const site = await rig.serve();
    site.command("club", "set", "--uploads", "members");
    const page = await rig.open(`${site.url}/open`);
    await (await page.$("[type=file]")).uploadFile(sample("tiny.r2048"));
    await sees(page, "#preview", /Only members can make a link/);
    assert.equal(await page.$("#make-link"), null);

    site.command("club", "set", "--uploads", "off");
    await page.goto(`${site.url}/open`);
    assert.equal(await page.$("#upload"), null);
    const refused = await fetch(`${site.direct}/api/previews`, { method: "POST", body: "seed: 1" });
    assert.equal(refused.status, 403);
  },
);

inBoth("a member brings in many files, which are shown apart", async ({ open, serve, allow }) => {
  allow(/422/);
  const site = await serve();
  const page = await signedIn(open, site.member("ada"), "ada");
  await page.goto(`${site.url}/u/ada?games=history`);
  const folder = scratchPath("notes");
  mkdirSync(folder);
  writeFileSync(`${folder}/<b>.txt`, "hello");
  const files = ["tiny.r2048", "daily.r2048", "tiny.r2048"].map(sample);
  await (await page.$("[type=file]")).uploadFile(...files, `${folder}/<b>.txt`);
  await sees(
    page,
    "#history",
    /Added 2 games\. Already on the site: 1\. Not added: 1\..*<b>\.txt: That is not/,
  );
  await until(page, () => document.querySelectorAll("#game-list tbody tr").length === 2);
  await page.goto(`${site.url}/u/ada`);
  await sees(page, "#game-list", /There are no games here yet/);
});
