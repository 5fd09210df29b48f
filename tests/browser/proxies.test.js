// The examples in docs/hosting.md, in the real programs.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { playMoves, resign, sees, start } from "./play-support.js";
import { inChromium, run, sample, scratchPath, screenshot, SMALL_PHONE, until } from "./rig.js";
import { untilText } from "./rig/page.js";
import { BINARY, ENVIRONMENT } from "./rig/binary.js";
import { Player } from "./rig/player.js";
import {
  edited,
  examples,
  isInstalled,
  serveBehind,
  ACCEPT_CERTIFICATE,
} from "./rig/real-proxy.js";

const PUPILS = 150;

/** Registers a test in Chromium, or a skipped one if the program is missing. */
function withProxy(program, name, body) {
  if (isInstalled(program)) inChromium(`${program}: ${name}`, body);
  else test(`${program}: ${name}`, { skip: `${program} is not installed` });
}

/** Connects players through the proxy, all from one address, and starts their attempts. */
function connectPupils(site, certificate, t) {
  const names = Array.from({ length: PUPILS }, (_, index) => `pupil ${index}`);
  const rows = site.organise("invite", "spring", ...names, "--json").trim();
  const connectPupil = async (row) => {
    const player = new Player(site.url, { ca: readFileSync(certificate) });
    t.after(() => player.leave());
    const { link } = JSON.parse(row);
    assert.ok(link.startsWith(`${site.url}/c/spring#`), link);
    await player.join(link);
    await player.start();
    return player;
  };
  return Promise.all(rows.split("\n").map(connectPupil));
}

async function upload(page, path) {
  await (await page.$("[type=file]")).uploadFile(path);
}

for (const program of ["nginx", "caddy"]) {
  for (const hasPrefix of [false, true]) {
    withProxy(program, `a school plays${hasPrefix ? " below a path" : ""}`, async (rig) => {
      rig.allow(/422/);
      const { site, certificate } = await serveBehind(program, rig, { hasPrefix });
      const address = site.contest("spring", "--bots", "--size", "3x4");
      const pupils = await connectPupils(site, certificate, rig.t);

      const page = await rig.open(site.invite("spring", "ada"), ACCEPT_CERTIFICATE);
      await start(page);
      await playMoves(page, 3);
      await resign(page);

      await page.goto(`${site.url}/w/${pupils[0].last.game.commitment}`);
      await untilText(page, "#state", "Live");
      await Promise.all(pupils.map((pupil) => pupil.play(5)));
      await untilText(page, "#moves", "5");

      await page.goto(site.url);
      assert.equal(page.url(), `${site.url}/`);
      await sees(page, "#game-controls");
      await page.goto(`${site.url}/open`);
      const largest = scratchPath("largest.txt");
      writeFileSync(largest, Buffer.alloc(8 << 20, "?"));
      await upload(page, largest);
      await untilText(page, "#upload .failure", "That is not a replay.");
      await upload(page, sample("tiny.r2048"));
      await until(page, (url) => location.href.startsWith(url), `${site.url}/g/`);

      const env = { ...ENVIRONMENT, SSL_CERT_FILE: certificate };
      const bot = ["bot", "--depth", "1", "--contest", site.invite("spring", "robot")];
      execFileSync(BINARY, bot, { env, stdio: "pipe" });

      await Promise.all(pupils.map((pupil) => pupil.resign()));
      const standings = site.organise("standings", "spring", "--json").trim().split("\n");
      assert.equal(standings.length, PUPILS + 2);
      await page.goto(address);
      await untilText(page, "#standings", "robot");
      assert.doesNotMatch(site.log, /refused|Upgrade/);
    });
  }

  withProxy(program, "the site works with no public URL", async (rig) => {
    const { site } = await serveBehind(program, rig, { hasPublicUrl: false });
    const page = await rig.open(site.invite("lobby", "ada"), ACCEPT_CERTIFICATE);
    await start(page);
    assert.equal((await playMoves(page, 3)).length, 3);
  });
}

withProxy("nginx", "with no Host and no public URL, an upload names the fix", async (rig) => {
  rig.allow(/403/);
  const options = { hasPublicUrl: false, without: ["proxy_set_header Host"] };
  const { site } = await serveBehind("nginx", rig, options);
  const page = await rig.open(`${site.url}/open`, ACCEPT_CERTIFICATE);
  await page.type("#replay", run(["share", sample("tiny.r2048")]));
  await page.click("#upload .primary");
  await untilText(page, "#upload .failure", "--public-url");
  assert.match(site.log, /was refused.*--public-url/);
});

withProxy("nginx", "with no Upgrade, the page for watching names the fix", async (rig) => {
  rig.allow(/WebSocket/);
  const { site } = await serveBehind("nginx", rig, { without: ["proxy_set_header Upgrade"] });
  const { commitment } = await (await site.player(site.invite("lobby", "ada"))).start();
  const page = await rig.open(`${site.url}/w/${commitment}`, {
    ...ACCEPT_CERTIFICATE,
    screen: SMALL_PHONE,
  });
  await untilText(page, "#state", "Upgrade and Connection headers");
  await screenshot(page, "watch-no-upgrade");
  assert.match(site.log, /Upgrade and Connection headers/);
});

withProxy("nginx", "with its own limit on size, an upload names the proxy", async (rig) => {
  rig.allow(/413/);
  const { site } = await serveBehind("nginx", rig, { without: ["client_max_body_size"] });
  const page = await rig.open(`${site.url}/open`, ACCEPT_CERTIFICATE);
  const large = scratchPath("large.txt");
  writeFileSync(large, Buffer.alloc(2 << 20, "?"));
  await upload(page, large);
  await untilText(page, "#upload .failure", "too large for the site's proxy");
});

test("systemd finds no fault in the unit", { skip: !isInstalled("systemd-analyze") }, () => {
  const unit = scratchPath("replay2048.service");
  writeFileSync(unit, edited(examples("ini")[0], [["/usr/local/bin/replay2048", BINARY]]));
  const { status, stderr } = spawnSync("systemd-analyze", ["verify", unit], { encoding: "utf8" });
  // An unknown key is only a warning, and the machine's other units may have their own.
  assert.deepEqual([status, stderr.includes("replay2048")], [0, false], stderr);
});
