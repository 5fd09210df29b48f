// What visitors see when the server has no room for them.

import { once } from "node:events";
import { connect } from "node:net";

import { inBoth, PHONE, run, sample, screenshot, until } from "./rig.js";
import { untilText } from "./rig/page.js";

const FULL = "the referee has too many connections; try again soon.";
/** A limit on open files, and what it leaves room for. */
const [OPEN_FILES, HTTP_CONNECTIONS, WEBSOCKETS] = [128, 12, 36];

inBoth("a watcher is told that the server is full, and gets in later", async (rig) => {
  const site = await rig.serve({ openFiles: OPEN_FILES });
  const names = Array.from({ length: WEBSOCKETS }, (_, index) => `pupil ${index}`);
  const rows = site.organise("invite", "lobby", ...names, "--json").trim();
  const players = [];
  for (const row of rows.split("\n")) players.push(await site.player(JSON.parse(row).link));
  const { commitment } = await players[0].start();

  const page = await rig.open(`${site.url}/w/${commitment}`, { screen: PHONE });
  await untilText(page, "#state", FULL);
  await screenshot(page, "watch-full");
  players[1].leave();
  await untilText(page, "#state", "Live");
});

/** Starts an upload, and returns its connection once the server is waiting for the body. */
async function beginUpload(site) {
  const socket = connect(new URL(site.direct).port, "127.0.0.1");
  socket.write("POST /api/replays HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n");
  const [answer] = await once(socket, "data");
  // The page's own requests can take the last place for a moment.
  return String(answer).includes("100 Continue") ? socket : beginUpload(site);
}

inBoth("an upload is told that the server is full, and goes through later", async (rig) => {
  rig.allow(/503/);
  const site = await rig.serve({ openFiles: OPEN_FILES });
  const page = await rig.open(`${site.url}/open`, { screen: PHONE });
  await page.type("#replay", run(["share", sample("tiny.r2048")]));
  const stalled = [];
  while (stalled.length < HTTP_CONNECTIONS) stalled.push(await beginUpload(site));

  await page.click("#upload .primary");
  await untilText(page, "#upload .failure", FULL.slice(1));
  await screenshot(page, "upload-full");
  for (const socket of stalled) await once(socket.end(), "close");
  await page.click("#upload .primary");
  await until(page, (url) => location.href.startsWith(url), `${site.url}/g/`);
});
