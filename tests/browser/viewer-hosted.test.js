// The viewer on the site: seals, reviews and links.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import { PHONE, inBoth, inChromium, runJson, sample, screenshot } from "./rig.js";
import { textOf, untilText } from "./rig/page.js";
import { expectMove, moveOf, textsOf } from "./viewer-support.js";

const NAMES = { U: "up", R: "right", D: "down", L: "left" };
const game = sample("daily.r2048");

/** Uploads a game, and returns the address of its page. */
/** Answers each request for a review with the status and body that `answer` returns. */
const answeringReviews = (answer) => async (page) => {
  await page.setRequestInterception(true);
  page.on("request", (request) => {
    if (!request.url().includes("/api/reviews/")) return request.continue();
    const [status, body] = answer();
    return request.respond({ status, contentType: "application/json", body: JSON.stringify(body) });
  });
};

const arrowsOf = (page) =>
  page.$$eval("#arrows > *", (elements) =>
    elements.map((element) => `${element.textContent} ${element.dataset.direction}`),
  );

inBoth("a review's mark shows the better move, on the board before it", async ({ open, serve }) => {
  const { accuracy, marks } = runJson(["analyze", game]);
  const page = await open(await (await serve({ prefix: "/games" })).upload(game));
  await page.waitForSelector("#review-figures dd");
  assert.equal(await textOf(page, "#review-figures dd"), `${accuracy.toFixed(1)}%`);

  const [{ move, played, best, grade }] = marks;
  await page.click("#review-marks a");
  await screenshot(page, "viewer-review");
  await expectMove(page, game, move - 1);
  assert.deepEqual(await arrowsOf(page), [`played ${NAMES[played]}`, `better ${NAMES[best]}`]);
  assert.equal(await textOf(page, "#caption .review strong"), `Move ${move}: ${grade}`);
  await page.keyboard.press("Home");
  assert.deepEqual(await arrowsOf(page), []);

  await page.click("#review-pins .pin");
  const at = await moveOf(page);
  assert.ok(marks.some((mark) => mark.move === at + 1));
});

inChromium("a review shows its progress, and accepts unknown grades", async (rig) => {
  let answer = [202, { ahead: 2, done: 0, moves: 200 }];
  const url = `${await (await rig.serve()).upload(game)}#8`;
  const page = await rig.open(url, { prepare: answeringReviews(() => answer) });
  await untilText(page, "#review-state", "behind 2 other games");
  answer = [202, { ahead: 0, done: 0, moves: 200, solving: 0.5 }];
  await untilText(page, "#review-state", "Working out perfect play");
  answer = [202, { ahead: 0, done: 50, moves: 200 }];
  await untilText(page, "#review-state", "50 of 200 moves");
  assert.equal(await page.$eval("#review-progress", (element) => element.value), 0.25);

  const marks = [
    { move: 9, played: "L", best: "U", grade: "blunder", points_lost: null, risk_added: 0.25 },
    { move: 20, played: "R", best: "R", grade: "brilliant", depth: 9 },
  ];
  answer = [202, { ahead: 0, done: 60, moves: 200, marks: marks.slice(0, 1) }];
  await untilText(page, "#review-marks", "Move 9: blunder");
  assert.deepEqual(await arrowsOf(page), ["played left", "better up"]);

  const split = { expected: 5468, lost_to_moves: 1200, luck: -68, to_come: 0 };
  answer = [200, { accuracy: null, luck: -0.01, turning_point: 9, exact: true, split, marks }];
  await untilText(page, "#review-notes", "the moves lost 1,200, and the new tiles took 68.");
  assert.deepEqual(await textsOf(page, ".grades button"), ["blunder ×1", "brilliant ×1"]);
  await untilText(
    page,
    "#caption",
    "It added 25% to the risk of losing within 5 moves. The game turned here.",
  );
  assert.deepEqual(await arrowsOf(page), ["played left", "better up"]);
  assert.deepEqual(await textsOf(page, "#review-figures dd"), ["+0.0", "9"]);

  await page.click(".grades [data-grade=brilliant]");
  assert.deepEqual(await textsOf(page, "#review-marks strong"), ["Move 20: brilliant"]);
  await page.click("#review-marks a");
  assert.deepEqual([await moveOf(page), await arrowsOf(page)], [19, []]);
});

inChromium("a busy site is asked again, and a refusal is shown", async ({ open, serve, allow }) => {
  allow(/api\/reviews/);
  const answers = [
    [503, { type: "error", kind: "busy", message: "the queue is full" }],
    [422, { type: "error", kind: "too_long", message: "the game is <too> long" }],
  ];
  const page = await open(await (await serve()).upload(game), {
    prepare: answeringReviews(() => answers.shift()),
  });
  await untilText(page, "#review-state", "There is no review: the game is <too> long.");
  assert.ok(await page.$eval("#review-progress", (element) => element.hidden));
});

for (const insecure of [false, true]) {
  const where = insecure ? "over plain HTTP" : "on a secure origin";
  inBoth(`a link to a move is copied ${where}`, async ({ open, serve }) => {
    const url = await (await serve({ insecure })).upload(game);
    const page = await open(url);
    await page.keyboard.press("ArrowUp");
    await page.click("#copy");
    await untilText(page, "#caption", "Copied a link to move 10.");

    const field = await page.evaluateHandle(() =>
      document.body.appendChild(document.createElement("textarea")),
    );
    await field.focus();
    await page.keyboard.down("Control");
    await page.keyboard.press("v");
    await page.keyboard.up("Control");
    assert.equal(await field.evaluate((element) => element.value), `${url}#10`);
  });
}

inChromium("only the site's own seal is shown as refereed", async ({ open, serve }) => {
  const [site, other] = [await serve(), await serve()];
  const contest = site.contest("spring");
  const ada = await site.player(site.invite("spring", "ada"));
  const { page: path } = await ada.attempt(20);

  const own = await open(site.url + path, { screen: PHONE });
  await screenshot(own, "viewer-sealed", { fullPage: true });
  assert.deepEqual(await textsOf(own, ".labels > *"), ["Refereed", "Resigned"]);
  assert.equal(await own.$eval("#contest", (element) => element.href), contest);

  const download = await fetch(
    await own.$eval("#downloads a[href$='.r2048']", (element) => element.href),
  );
  const foreign = await open(await other.upload(await download.arrayBuffer()));
  assert.equal(await textOf(foreign, "#status"), "Unknown referee");
  assert.equal(await foreign.$("#contest"), null);
});

inChromium("a page and all that it loads come to under 60 KB compressed", async (rig) => {
  const url = await (await rig.serve()).upload(sample("tiny.r2048"));
  const page = await rig.open(url);
  const loaded = await page.evaluate(() =>
    performance.getEntriesByType("resource").map((entry) => entry.name),
  );
  assert.ok(loaded.some((name) => name.endsWith("/viewer.js")));
  let bytes = 0;
  for (const name of [url, ...loaded]) bytes += gzipSync(await (await fetch(name)).text()).length;
  rig.t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 60_000);
});
