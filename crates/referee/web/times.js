// Shows each <time> in the reader's own zone, or as a countdown by the referee's clock.

import { setText } from "./dom.js";
import { localTime } from "./text.js";

const UNITS = /** @type {const} */ ([
  [86_400, "d"],
  [3600, "h"],
  [60, "min"],
  [1, "s"],
]);
/**
 * Smaller changes of the clock offset are ignored, or network delay would make the seconds jump.
 */
const TOLERATED_DRIFT = 1500;

/** Milliseconds by which the referee's clock is ahead of this one. */
let clockOffset = NaN;

/**
 * The two largest units, as the server writes them: `2 d 3 h`, `4 min 0 s`.
 * @param {number} milliseconds
 */
export function timeLeft(milliseconds) {
  let seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const parts = [];
  for (const [length, unit] of UNITS) {
    if (parts.length > 0 || seconds >= length || length === 1) {
      parts.push(`${Math.floor(seconds / length)}\u00a0${unit}`);
    }
    seconds %= length;
  }
  return parts.slice(0, 2).join(" ");
}

/**
 * Sets the clock offset from a page that has just come from the referee, and rewrites its times.
 * @param {Document} page
 */
export function localiseTimes(page) {
  const measured = Date.parse(page.querySelector("main")?.dataset.now ?? "") - Date.now();
  if (Number.isNaN(clockOffset) || Math.abs(measured - clockOffset) > TOLERATED_DRIFT)
    clockOffset = measured;
  for (const time of page.querySelectorAll("time")) {
    if (time.hasAttribute("data-local")) time.textContent = localTime(time.dateTime);
  }
  countDown(page);
}

/** @param {Document} page */
export function countDown(page) {
  for (const time of page.querySelectorAll("time")) {
    if (!time.hasAttribute("data-countdown")) continue;
    setText(time, timeLeft(Date.parse(time.dateTime) - Date.now() - clockOffset));
  }
}
