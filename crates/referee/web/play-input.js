// Directions from keys, swipes and the four buttons.

import { DIRECTIONS } from "./slide.js";

/** @typedef {(direction: number) => void} Move */

/** The keys of each set are in the order of `DIRECTIONS`. */
const KEY_SETS = [["arrowup", "arrowright", "arrowdown", "arrowleft"], [..."wdsa"], [..."kljh"]];
/** A drag of this many pixels is a swipe. */
const SWIPE_PIXELS = 22;

/** @type {(event: Event, selector: string) => boolean} */
export const isWithin = ({ target }, selector) =>
  target instanceof Element && target.closest(selector) !== null;

/**
 * A key's name in lower case, or nothing if it is part of a shortcut or is being typed into a field.
 * @param {KeyboardEvent} event
 */
export function nameOfKey(event) {
  const { key, code, altKey, ctrlKey, metaKey } = event;
  if (altKey || ctrlKey || metaKey || isWithin(event, "input, textarea")) return "";
  // On a keyboard with a non-Latin layout, a letter key is identified by its position.
  return (/^[ -~]+$/.test(key) ? key : code.replace(/^Key/, "")).toLowerCase();
}

/**
 * The direction of a key, if it has one.
 * @param {KeyboardEvent} event
 */
export function directionOfKey(event) {
  const name = nameOfKey(event);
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
  let hasSwiped = false;
  area.addEventListener("pointerdown", (event) => {
    const isOnPad = isWithin(event, "#pad");
    const isOnControl = !isOnPad && isWithin(event, "a, button, .below:not(#game-controls)");
    down = event.isPrimary && event.button === 0 && !isOnControl ? event : null;
    hasSwiped = false;
    // A button would get no click from a pointer that is captured.
    if (down && !isOnPad) area.setPointerCapture(event.pointerId);
  });
  // A swipe that starts and ends on one of the four buttons does not press it too.
  const dropClick = (/** @type {MouseEvent} */ event) => {
    if (hasSwiped && event.detail > 0) event.stopPropagation();
  };
  area.addEventListener("click", dropClick, { capture: true });

  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.pointerId !== down?.pointerId) return;
    const right = event.clientX - down.clientX;
    const below = event.clientY - down.clientY;
    const isSwipe = Math.hypot(right, below) >= SWIPE_PIXELS;
    if (isSwipe || event.type === "pointerup") down = null;
    if (!isSwipe) return;
    hasSwiped = true;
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
