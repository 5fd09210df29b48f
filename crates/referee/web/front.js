// The front page, apart from its game: the countdowns, and opening a replay that is pasted or dropped.

import { byId } from "./dom.js";
import { onDrop } from "./drop.js";
import { isWithin } from "./play-input.js";
import { countDown, localiseTimes } from "./times.js";

/** Other text stays in the browser, since a slip of the hand may have pasted anything. */
const LIKE_A_REPLAY = /r2048|replay2048|^seed:|^\dx\d-|^REPLAY_|\/[gw]\/[\da-f]{32}/im;

/** @param {readonly File[] | string} replay */
async function open(replay) {
  const status = byId("opening");
  status.hidden = false;
  status.onclick = () => (status.hidden = true);
  // Few visitors need this module, so the game does not wait for it.
  const module = await import("./open-replay.js").catch(() => null);
  if (module) await module.openReplay(replay, status);
  else status.textContent = "The site cannot be reached. Check your connection.";
  status.hidden = !status.textContent;
}

onDrop(document.body, open);
addEventListener("paste", (event) => {
  if (!event.clipboardData || isWithin(event, "input, textarea")) return;
  const { files } = event.clipboardData;
  const text = event.clipboardData.getData("text").trim();
  if (files.length > 0) void open([...files]);
  else if (LIKE_A_REPLAY.test(text)) void open(text);
});

localiseTimes(document);
setInterval(() => countDown(document), 1000);
