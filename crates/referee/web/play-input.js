// Directions from keys, swipes and the four buttons.

import { DIRECTIONS } from "./slide.js";

/** @typedef {(direction: number) => void} Move */

/** The keys of each set are in the order of `DIRECTIONS`. */
const KEY_SETS = [["arrowup", "arrowright", "arrowdown", "arrowleft"], [..."wdsa"], [..."kljh"]];
/** A drag of this many pixels is a swipe. */
const SWIPE_PIXELS = 22;

/**
 * The direction of a key, if it has one.
 * @param {KeyboardEvent} event
 */
export function directionOfKey({ key, code, altKey, ctrlKey, metaKey }) {
  if (altKey || ctrlKey || metaKey) return undefined;
  // On a keyboard with a non-Latin layout, a letter key is identified by its position.
  const name = (/^[ -~]+$/.test(key) ? key : code.replace(/^Key/, "")).toLowerCase();
  return KEY_SETS.map((keys) => keys.indexOf(name)).find((direction) => direction >= 0);
}

/**
 * Calls `move` once for each drag, as soon as the drag's direction is clear.
 * @param {HTMLElement} area
 * @param {Move} move
 */
export function onSwipe(area, move) {
  /** @type {PointerEvent | null} */
  let down = null;
  area.addEventListener("pointerdown", (event) => {
    const isOnControl = event.target instanceof Element && event.target.closest("button, #result");
    down = event.isPrimary && event.button === 0 && !isOnControl ? event : null;
    if (down) area.setPointerCapture(event.pointerId);
  });

  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.pointerId !== down?.pointerId) return;
    const right = event.clientX - down.clientX;
    const below = event.clientY - down.clientY;
    const isSwipe = Math.hypot(right, below) >= SWIPE_PIXELS;
    if (isSwipe || event.type === "pointerup") down = null;
    if (!isSwipe) return;
    const isAcross = Math.abs(right) > Math.abs(below);
    move(DIRECTIONS.indexOf(isAcross ? (right > 0 ? "R" : "L") : below > 0 ? "D" : "U"));
  };
  area.addEventListener("pointermove", follow);
  area.addEventListener("pointerup", follow);
  area.addEventListener("pointercancel", () => (down = null));
}

/**
 * @param {HTMLElement} pad
 * @param {Move} move
 */
export function onPress(pad, move) {
  for (const button of pad.querySelectorAll("button")) {
    const direction = DIRECTIONS.indexOf(button.dataset.direction ?? "");
    button.addEventListener("click", () => move(direction));
  }
}
