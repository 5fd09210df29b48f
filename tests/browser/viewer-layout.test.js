// The viewer on each screen size, with forced colours, without scripts, and for screen readers.

import assert from "node:assert/strict";

import {
  LANDSCAPE,
  LAPTOP,
  PHONE,
  SMALL_PHONE,
  inBoth,
  inChromium,
  run,
  sample,
  scratchPath,
  screenshot,
} from "./rig.js";
import { textOf, untilText } from "./rig/page.js";
import {
  boxesOf,
  edited,
  expectFit,
  expectMove,
  longGame,
  pageOf,
  positionOf,
} from "./viewer-support.js";

const game = sample("engine.r2048");
const long = longGame(40_000);

function botGame(size) {
  const folder = scratchPath("games");
  run(["bot", "--size", size, "--seed", 1, "--depth", 1, "--max-moves", 150, "-o", folder]);
  return `${folder}/1.r2048`;
}

/** Runs in the page: the height of each tile's digits, and the share of its width that they take. */
function measureDigits() {
  const context = document.createElement("canvas").getContext("2d");
  return [...document.querySelectorAll("#board .tile > span")].map((span) => {
    const { content, fontSize, fontWeight, fontFamily } = getComputedStyle(span, "::after");
    const label = content === "none" ? span.textContent : JSON.parse(content);
    context.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const narrowing = new DOMMatrix(getComputedStyle(span).transform).a;
    const share = (context.measureText(label).width * narrowing) / span.parentElement.clientWidth;
    return { label, height: context.measureText("1").actualBoundingBoxAscent, share };
  });
}

const games = { "4x4": game, "8x8": long, "2x8": botGame("2x8"), "8x2": botGame("8x2") };
for (const [size, replay] of Object.entries(games)) {
  const url = pageOf(replay);
  inBoth(`${size} fits every screen with its controls, and can be read`, async (rig) => {
    const page = await rig.open(url, { screen: PHONE });
    await page.keyboard.press("End");
    for (const screen of [SMALL_PHONE, LANDSCAPE, PHONE, LAPTOP]) {
      const { width, height } = screen;
      await page.setViewport({ ...page.viewport(), width, height });
      await screenshot(page, `viewer-${size}-${width}x${height}-${rig.browser}`);
      await expectFit(page, screen);
      for (const box of await boxesOf(page, "#controls > button")) {
        assert.ok(box.height >= 44 && box.width >= 39, JSON.stringify(box));
      }
      for (const digits of await page.evaluate(measureDigits)) {
        assert.ok(digits.height >= 12 && digits.share < 1, `${width}: ${JSON.stringify(digits)}`);
      }
    }
  });
}

inBoth("a name and a note stay text, and push nothing off the screen", async ({ open }) => {
  const player = "</script><!--<img src=x onerror=document.write(1)>{{game}}";
  const note = `<script>document.write(1)</script><b>&amp; {{script}}\n${"W".repeat(300)}`;
  const replay = edited(sample("tiny.r2048"), { player, note, bookmarks: [{ move: 4, note }] });
  const page = await open(pageOf(replay), { screen: SMALL_PHONE });
  assert.equal(await textOf(page, "#player"), player);
  assert.equal(await textOf(page, "#note"), note);
  assert.equal(await textOf(page, "#caption"), note);
  assert.equal(await textOf(page, "#status"), "Score verified");
  await page.keyboard.press("End");
  assert.equal(await textOf(page, "#caption .bookmark bdi"), note);
  assert.deepEqual(await page.$$("img, b"), []);
  await expectMove(page, replay, 4);
  await expectFit(page, SMALL_PHONE);
});

inChromium("without JavaScript, the final board and the facts show", async ({ open }) => {
  for (const replay of [game, games["2x8"]]) {
    const page = await open(pageOf(replay), { screen: PHONE, javaScript: false });
    await screenshot(page, "viewer-no-script");
    await expectMove(page, replay);
    const shown = await page.evaluate(() => document.body.innerText);
    assert.match(shown, /Score verified[^]*needs JavaScript[^]*from seed \d+/);
    assert.equal((await boxesOf(page, "#controls"))[0].height, 0);
  }
});

inChromium("the colours follow the system", async ({ open }) => {
  const background = async (scheme) => {
    const page = await open(pageOf(game), { media: { "prefers-color-scheme": scheme } });
    return page.$eval("body", (element) =>
      Number(getComputedStyle(element).backgroundColor.match(/\d+/)),
    );
  };
  assert.ok((await background("light")) > 200 && (await background("dark")) < 50);
});

inChromium("forced colours keep an edge round each tile", async ({ open }) => {
  const page = await open(`${pageOf(game)}#500`, { media: { "forced-colors": "active" } });
  await screenshot(page, "viewer-forced-colours");
  const styles = await page.$$eval("#board .tile", (tiles) =>
    tiles.map((tile) => {
      const { borderTopWidth, borderTopColor, backgroundColor } = getComputedStyle(tile);
      return parseFloat(borderTopWidth) >= 2 && borderTopColor !== backgroundColor;
    }),
  );
  assert.deepEqual([...new Set(styles)], [true]);
});

inChromium("a screen reader gets a table, named controls and each step", async ({ open }) => {
  const page = await open(`${pageOf(game)}#500`);
  await page.keyboard.press("ArrowLeft");
  const { board, score } = positionOf(game, 499);
  await untilText(page, "[role=status]", `Score ${score.toLocaleString("en-US")}.`);
  assert.match(await textOf(page, "[role=status]"), /^Move 499 of [\d,]+: (up|right|down|left)\./);

  const all = (node) => [node, ...(node.children ?? []).flatMap(all)];
  const nodes = all(await page.accessibility.snapshot({ interestingOnly: false }));
  const withRole = (...roles) => nodes.filter((node) => roles.includes(node.role));
  const cells = withRole("cell").map((cell) => Number(cell.name));
  assert.deepEqual(cells, board.flat());
  assert.equal(withRole("row").length, board.length);
  assert.ok(withRole("button", "link", "slider").every((node) => node.name));
  assert.equal(withRole("slider")[0].value, 499);
});
