// Changes that the organiser makes during play. The page must not report them as cheating.

import assert from "node:assert/strict";

import {
  boardOf,
  CONNECTION_ERRORS,
  lettersOf,
  playMoves,
  press,
  resign,
  saveWith,
  sees,
  seesMoves,
  start,
} from "./play-support.js";
import { inChromium, run, runJson, scratchPath, screenshot, SMALL_PHONE } from "./rig.js";

/** Makes a backup, and returns a function that restores it. */
function backUp(site) {
  const file = scratchPath("backup");
  run(["backup", file, "--data", site.data]);
  return async () => {
    await site.kill();
    run(["restore", file, "--data", site.data]);
    await site.start();
  };
}

async function serveAllowingErrors({ serve, allow }) {
  allow(CONNECTION_ERRORS);
  allow(/404/);
  return serve();
}

inChromium(
  "a restore seals the attempt as it stood, and the player keeps the rest",
  async (rig) => {
    const site = await serveAllowingErrors(rig);
    site.contest("spring", "--attempts", "2");
    const page = await rig.open(site.invite("spring", "ada"), { screen: SMALL_PHONE });
    await start(page);
    let made = await playMoves(page, 2);
    const restore = backUp(site);
    made += await playMoves(page, 3);
    await restore();

    await sees(page, "#result[data-tone=warning]", /Stopped by the organiser.*your last 3 moves/);
    await seesMoves(page, 2);
    await screenshot(page, "restored");
    const { path, json } = await saveWith(page, "Save your moves", "lost-attempt-1.json");
    assert.equal(lettersOf(json), made);
    assert.equal(runJson(["show", path]).move, 5);
    await press(page, "Again");
    await start(page);
    await resign(page);
    await sees(page, "#result[data-tone=good]");
  },
);

inChromium(
  "a player whom a restore lost joins again, or is told to ask for a link",
  async (rig) => {
    const site = await serveAllowingErrors(rig);
    site.contest("spring");
    const open = site.contest("open", "--open-entry");
    const restore = backUp(site);
    const invited = await rig.open(site.invite("spring", "ada"));
    await start(invited);
    const entrant = await rig.open(open, { screen: SMALL_PHONE });
    await entrant.type("#join-name", "bo\n");
    await start(entrant);
    await playMoves(entrant, 2);
    await restore();

    await sees(entrant, "#result[data-tone=warning]", /Attempt 1 is lost.*restored a backup/);
    await press(entrant, "Again");
    await sees(entrant, "#entry", /Ready, .bo.*joined again.*Start attempt 1.*Save lost attempt 1/);
    await screenshot(entrant, "joined-again");

    await invited.bringToFront();
    await press(invited, "Again");
    await sees(invited, "#entry-text", /Ask the organiser for a new link/);
  },
);

inChromium("a voided attempt is stopped, and another is given", async ({ open, serve }) => {
  const site = await serve();
  site.contest("spring", "--attempts", "1");
  const page = await open(site.invite("spring", "ada"));
  await start(page);
  await playMoves(page, 2);
  site.organise("void", "spring", "ada", "1", "--why", "a fire drill");
  await sees(page, "#result[data-tone=good]", /Stopped by the organiser/);
  await press(page, "Again");
  await sees(page, "#start", /attempt 2 of 2/);
  await start(page);
  await resign(page);
  await sees(page, "#result-last", /your last attempt/);
});

inChromium("a player who is uninvited in mid-game still gets the receipt", async (rig) => {
  const site = await serveAllowingErrors(rig);
  site.contest("spring");
  const page = await rig.open(site.invite("spring", "ada"));
  await start(page);
  await playMoves(page, 2);
  site.organise("uninvite", "spring", "ada");
  await sees(page, "#result[data-tone=good]", /Stopped by the organiser/);
  await press(page, "Again");
  await sees(page, "#entry-text", /replaced or withdrawn/);
});

inChromium("a new size stops the game, and replaces the old offer", async (rig) => {
  const site = await serveAllowingErrors(rig);
  site.contest("spring");
  const page = await rig.open(site.invite("spring", "ada"));
  const resize = (size) => site.organise("edit", "spring", "--size", size, "--force");
  await start(page);
  await playMoves(page, 2);
  resize("3x3");
  await sees(page, "#result[data-tone=good]", /Stopped by the organiser/);
  await press(page, "Again");
  await sees(page, "#start");

  resize("2x3");
  await press(page, "Start attempt");
  await sees(page, "#entry", /has changed the terms.*Start attempt/);
  await start(page);
  const board = await boardOf(page);
  assert.deepEqual([board.length, board[0].length], [2, 3]);
  await playMoves(page, 1);
  await resign(page);
  await sees(page, "#result[data-tone=good]");
});

inChromium("a contest that is reopened lets its player back in", async ({ open, serve }) => {
  const site = await serve();
  site.contest("spring");
  const page = await open(site.invite("spring", "ada"));
  await sees(page, "#start");
  site.organise("close", "spring");
  await sees(page, "#entry-title", /This contest has closed/);
  site.organise("reopen", "spring");
  await press(page, "Play as ada");
  await start(page);
});

inChromium("a deleted contest leaves the player their moves", async (rig) => {
  // The page presents its token, in case the contest has only become private.
  rig.allow(/401.*api\/entries/);
  const site = await serveAllowingErrors(rig);
  site.contest("spring");
  const page = await rig.open(site.invite("spring", "ada"));
  await start(page);
  const made = await playMoves(page, 2);
  site.organise("delete", "spring", "--force");
  await sees(page, "#result[data-tone=warning]", /The contest is over.*deleted the contest/);
  const { json } = await saveWith(page, "Save your moves", "lost-attempt-1.json");
  assert.equal(lettersOf(json), made);
});
