// The page on which a replay is opened.

import { byId } from "./dom.js";
import { onChoose, onDrop } from "./drop.js";
import { openReplay } from "./open-replay.js";

const form = byId("upload", HTMLFormElement);
const text = byId("replay", HTMLTextAreaElement);
const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
const open = (/** @type {File[]} */ files) => openReplay(files, status);

form.querySelector("fieldset")?.removeAttribute("disabled");
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (text.value.trim()) return void openReplay(text.value, status);
  status.textContent = "Paste a share code or a replay first, or choose a file.";
  text.focus();
});
text.addEventListener("paste", (event) => {
  if (!event.clipboardData?.files.length) return;
  event.preventDefault();
  void open([...event.clipboardData.files]);
});
onChoose(form, open);
onDrop(document.body, open);
