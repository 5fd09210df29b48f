// Takes the README's pictures of the real terminal and site. It needs tmux.
//
//     tests/browser/run target/release/replay2048 tests/browser/pictures.js

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

import { eventually, inChromium, run, sample, scratchPath, until } from "./rig.js";
import { BINARY, ENVIRONMENT } from "./rig/binary.js";

const [COLUMNS, ROWS] = [80, 24];
const [CELL_WIDTH, CELL_HEIGHT] = [10, 21];
const SCREEN = { width: 840, height: 544, deviceScaleFactor: 1.5 };

const inDocs = (name) => fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));

/** The cells of a screen that tmux captured, with their 24-bit colours. */
function* cellsOf(capture) {
  let style = {};
  for (const [row, line] of capture.split("\n").entries()) {
    let column = 0;
    // eslint-disable-next-line no-control-regex
    for (const [, codes, symbol] of line.matchAll(/\x1b\[([\d;]*)m|(.)/gu)) {
      if (symbol) yield { ...style, row, column: column++, symbol };
      for (const [code, layer, rgb] of codes?.matchAll(/([34])8;2;(\d+;\d+;\d+)|\d+/g) ?? []) {
        if (layer)
          style[layer === "3" ? "foreground" : "background"] = `rgb(${rgb.replaceAll(";", " ")})`;
        else if (code === "0") style = {};
        else if (code === "1") style.isBold = true;
        else if (code === "2") style.isDim = true;
        else if (code === "39") delete style.foreground;
        else if (code === "49") delete style.background;
      }
    }
  }
}

/** Runs in the page. Block elements are drawn to fill their cells, as terminals draw them. */
function paint(cells, width, height) {
  const canvas = document.querySelector("canvas");
  [canvas.width, canvas.height] = [innerWidth, innerHeight].map((length) => length * 2);
  const context = canvas.getContext("2d");
  context.setTransform(2, 0, 0, 2, 40, 40);
  for (const { row, column, symbol, foreground = "#ddd", background, isBold, isDim } of cells) {
    const [x, y] = [column * width, row * height];
    context.globalAlpha = 1;
    context.fillStyle = background ?? "transparent";
    context.fillRect(x, y, width, height);
    context.globalAlpha = isDim ? 0.6 : 1;
    context.fillStyle = foreground;
    context.font = `${isBold ? "bold " : ""}16.6px "DejaVu Sans Mono"`;
    const eighths = "▁▂▃▄▅▆▇█".indexOf(symbol) + 1;
    if (eighths) context.fillRect(x, y + height, width, (-height * eighths) / 8);
    else if (symbol === "▀") context.fillRect(x, y, width, height / 2);
    else context.fillText(symbol, x, y + 16);
  }
}

inChromium("the terminal", async ({ open, t }) => {
  const socket = scratchPath("tmux");
  const env = { ...ENVIRONMENT, COLORTERM: "truecolor", LANG: "C.UTF-8" };
  const tmux = (...args) =>
    execFileSync("tmux", ["-S", socket, ...args.map(String)], { env, encoding: "utf8" });
  tmux("new", "-d", "-x", COLUMNS, "-y", ROWS, BINARY, "view", sample("daily.r2048"));
  t.after(() => tmux("kill-server"));
  const shows = (pattern) => eventually(() => pattern.test(tmux("capture-pane", "-p")));
  await shows(/Accuracy +\d+\.\d%/);
  tmux("send-keys", "m");
  await shows(/Move +[1-9]/);
  const screen = tmux("capture-pane", "-p", "-e", "-N");

  const blank = scratchPath("blank.html");
  writeFileSync(
    blank,
    `<body style="margin: 0; background: #17171d"><canvas style="width: 100%; display: block">`,
  );
  const page = await open(pathToFileURL(blank).href, { screen: SCREEN });
  await page.evaluate(paint, [...cellsOf(screen)], CELL_WIDTH, CELL_HEIGHT);
  await page.screenshot({ path: inDocs("terminal.png") });
});

inChromium("the site", async ({ open, serve }) => {
  const site = await serve();
  const contest = site.contest(
    "machines",
    "--bots",
    "--open-entry",
    "--attempts",
    "3",
    "--watch",
    "live",
  );
  for (const [depth, moves] of [
    [1, 900],
    [2, 2100],
    [3, 4200],
  ]) {
    const limits = ["--depth", depth, "--max-moves", moves];
    run(["bot", "--contest", contest, "--player", `depth ${depth}`, ...limits]);
  }
  for (const [name, moves] of [
    ["circling 1", 100],
    ["circling 2", 90],
    ["circling 3", 80],
  ]) {
    const player = await site.player(contest, name);
    await player.start();
    await player.play(moves);
  }
  run(["contest", "standings", "machines", "--data", site.data, "--review", "all"]);
  const screen = { width: 1120, height: 725, deviceScaleFactor: 1.125 };
  const page = await open(contest, { screen });
  await until(page, () => document.body.innerText.includes("circling 3"));
  await page.screenshot({ path: inDocs("site.png") });
});
