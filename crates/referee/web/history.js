// A member brings in many replays at once, as their history.

import { byId, make } from "./dom.js";
import { onChoose, onDrop } from "./drop.js";
import { refresh } from "./live.js";
import { sendReplay } from "./send-replay.js";
import { counted, grouped } from "./text.js";

/** How long to wait, and how often, when the site asks for a slower pace. */
const PAUSE = 5000;
const MAX_TRIES = 12;
const BUSY = [429, 503];

/** @type {File[]} */
const waiting = [];

/** @param {File} file */
async function send(file) {
  for (let tries = 1; ; tries++) {
    const answer = await sendReplay("api/me/history", file);
    if (!BUSY.includes(answer.status) || tries === MAX_TRIES) return answer;
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
  }
}

/** @param {File[]} files More may come while these are being sent. */
async function add(files) {
  if (waiting.push(...files) > files.length) return;
  const status = /** @type {HTMLElement} */ (byId("history").querySelector("[role=status]"));
  const failures = /** @type {HTMLElement} */ (byId("history").querySelector("ul"));
  failures.replaceChildren();
  let [added, known] = [0, 0];
  for (const [index, file] of waiting.entries()) {
    status.textContent = `Sending file ${grouped(index + 1)} of ${grouped(waiting.length)}…`;
    const { status: code, failure } = await send(file);
    if (failure) failures.append(make("li", {}, make("bdi", {}, file.name), `: ${failure}`));
    else if (code === 201) added += 1;
    else known += 1;
  }
  const failed = waiting.splice(0).length - added - known;
  const counts = [
    `Added ${counted(added, "game")}.`,
    known > 0 && `Already on the site: ${grouped(known)}.`,
    failed > 0 && `Not added: ${grouped(failed)}.`,
  ];
  status.textContent = counts.filter(Boolean).join(" ");
  void refresh("reload");
}

const box = document.getElementById("history");
if (box) {
  onChoose(box, add);
  onDrop(document.body, add);
}
