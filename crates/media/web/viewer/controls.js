// The viewer's input: keys, buttons, links and gestures.

import { byId } from "../dom.js";

const SWIPE_PIXELS = 30;
/** These keys scroll when the focus is in text that can scroll. */
const SCROLLING_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

/**
 * @typedef {object} Viewer
 * @property {import("./game.js").Game} game
 * @property {import("./marks.js").Marks} marks
 * @property {import("./playback.js").Playback} playback
 * @property {import("./speeds.js").SpeedMenu} speeds
 * @property {import("./address.js").Address} address
 * @property {import("./study.js").Study | null} study
 */

/**
 * @type {Element | null} The control that got the focus by a click. Keys still control playback
 *   while it has the focus.
 */
let clicked = null;

/** @param {Viewer} viewer */
export function bindControls(viewer) {
  const actions = actionsByKey(viewer);
  bindKeys(actions);
  const keysById = {
    start: "Home",
    back: "ArrowLeft",
    play: " ",
    forward: "ArrowRight",
    end: "End",
    copy: "c",
  };
  for (const [id, key] of Object.entries(keysById)) {
    byId(id).addEventListener("click", () => actions.get(key)?.());
  }
  bindClicks(viewer.playback);
  bindGestures(byId("table"), viewer.playback);
}

/** @param {Viewer} viewer */
function actionsByKey({ game, marks, playback, speeds, address, study }) {
  const step = (/** @type {number} */ moves) => () => playback.seek(playback.at + moves);
  const actions = new Map([
    [" ", () => playback.toggle()],
    ["ArrowLeft", step(-1)],
    ["ArrowRight", step(1)],
    ["ArrowDown", step(-10)],
    ["ArrowUp", step(10)],
    ["PageDown", step(-100)],
    ["PageUp", step(100)],
    ["Home", () => playback.seek(game.from)],
    ["End", () => playback.seek(game.to)],
    ["[", () => playback.seek(marks.before(playback.at)?.at ?? game.from)],
    ["]", () => playback.seek(marks.after(playback.at)?.at ?? game.to)],
    ["n", () => study?.goOn()],
    ["p", () => study?.goBack()],
    ["m", () => study?.goToWorst()],
    ["+", () => speeds.change(1)],
    ["=", () => speeds.change(1)],
    ["-", () => speeds.change(-1)],
    ["Escape", () => speeds.close()],
    ["c", () => void address.copy()],
    ["C", () => void address.copy()],
  ]);
  for (let tenth = 0; tenth < 10; tenth++) {
    const at = game.from + Math.floor(((game.to - game.from) * tenth) / 10);
    actions.set(String(tenth), () => playback.seek(at));
  }
  return actions;
}

/**
 * Whether the element in focus has a use of its own for a key.
 * @param {KeyboardEvent} event
 */
function isForTarget({ key, target }) {
  if (!(target instanceof Element) || target === clicked) return false;
  if (key === " ") return target.matches("button:not(#play, #speed)");
  const isReading =
    target.matches("#details *") ||
    (target.id === "caption" && target.scrollHeight > target.clientHeight);
  return isReading && SCROLLING_KEYS.includes(key);
}

/** @param {Map<string, () => void>} actions */
function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    // Many keyboards need AltGr for brackets, which also reads as Ctrl and Alt.
    const isShortcut =
      (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    const isHeldToggle =
      event.repeat && event.target instanceof Element && event.target.matches("#play, #speed");
    if (isHeldToggle && event.key === "Enter") event.preventDefault();
    const action = actions.get(event.key);
    if (!action || isShortcut || isForTarget(event)) return;
    event.preventDefault();
    if (!(event.repeat && event.key === " ")) action();
  });
  // Firefox clicks a button when Space is released, even if the keydown event was cancelled.
  addEventListener("keyup", (event) => {
    if (event.key === " " && !isForTarget(event)) event.preventDefault();
  });
}

/** @param {import("./playback.js").Playback} playback */
function bindClicks(playback) {
  addEventListener("focusin", () => (clicked = null));
  addEventListener("click", (event) => {
    const control = event.target instanceof Element && event.target.closest("a, button");
    if (!(control instanceof HTMLElement)) return;
    if (event.detail > 0) clicked = control;
    const fragment = control.getAttribute("href")?.match(/^#(.+)/)?.[1];
    if (!fragment || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // The address keeps the move, even when a link leads to a section.
    event.preventDefault();
    if (!control.dataset.at) return showSection(byId(fragment));
    playback.seek(Number(control.dataset.at));
    byId("stage").scrollIntoView({ block: "nearest" });
  });
}

/** @param {HTMLElement} section */
function showSection(section) {
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView({ block: "nearest" });
}

/**
 * A tap plays or pauses, and a swipe across steps.
 * @param {HTMLElement} board
 * @param {import("./playback.js").Playback} playback
 */
function bindGestures(board, playback) {
  /** @type {PointerEvent | null} */
  let press = null;
  board.addEventListener("pointerdown", (event) => {
    press = event.button === 0 && event.isPrimary ? event : null;
    // The tile under a finger may be gone by the time that it lifts.
    if (press) board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    press = null;
    if (Math.hypot(across, down) < SWIPE_PIXELS) playback.toggle();
    else if (Math.abs(across) > Math.abs(down)) playback.seek(playback.at + Math.sign(across));
  });
}
