// Marks drawn on the timeline. However many there are, no pin covers another.

import { make } from "../dom.js";
import { counted, grouped } from "../text.js";
import { GRADES } from "./marks.js";

/** @typedef {import("./marks.js").Mark} Mark */
/** @typedef {(at: number) => number} Scale From a move to pixels along the graph. */

/** In pixels. */
const DIGIT_WIDTH = 8;
const BOOKMARK_WIDTH = 30;
const DOT_WIDTH = 24;
/** How far a label may hang over either end of the graph. */
const OVERHANG = 10;

/**
 * @param {readonly Mark[]} marks The marks that presses on the pin go to, one after another.
 * @param {number} x
 * @param {string} label
 */
function makePin(marks, x, label) {
  const [{ kind, title, text, at }] = marks;
  const tip = marks.length > 1 ? `${counted(marks.length, kind)} from move ${grouped(at)}` : "";
  const element = make("span", { class: "pin", title: tip || `${title} ${text}` }, label);
  element.style.left = `${x}px`;
  return { element, marks };
}

/** @typedef {ReturnType<typeof makePin>} Pin */

/**
 * Places the largest tiles first. A milestone that would overlap one gets no pin, but is still
 * listed.
 * @param {readonly Mark[]} milestones
 * @param {Scale} scale
 * @param {number} width
 */
export function milestonePins(milestones, scale, width) {
  let rightmost = width + OVERHANG;
  return [...milestones].reverse().flatMap((mark, index) => {
    const label = String(2 ** (mark.exponent ?? 0));
    const half = (label.length * DIGIT_WIDTH) / 2 + 4;
    const x = index === 0 ? Math.min(scale(mark.at), rightmost - half) : scale(mark.at);
    if (x + half > rightmost || x - half < -OVERHANG) return [];
    rightmost = x - half - 2;
    const pin = makePin([mark], x, label);
    pin.element.dataset.exponent = String(mark.exponent);
    pin.element.style.width = `${2 * half}px`;
    return [pin];
  });
}

/**
 * Bookmarks that are close together share a pin, which shows their count.
 * @param {readonly Mark[]} bookmarks
 * @param {Scale} scale
 */
export function bookmarkPins(bookmarks, scale) {
  /** @type {Mark[][]} */
  const groups = [];
  for (const mark of bookmarks) {
    const last = groups.at(-1);
    if (last && scale(mark.at) - scale(last[0].at) < BOOKMARK_WIDTH) last.push(mark);
    else groups.push([mark]);
  }
  return groups.map((group) => {
    const label = group.length > 99 ? "99+" : String(group.length);
    return makePin(group, scale(group[0].at), group.length > 1 ? label : "");
  });
}

/**
 * Dots on the graph's line. Where dots would overlap, the worst move gets one.
 * @param {readonly Mark[]} marks
 * @param {Scale} scale
 * @param {(at: number) => number} heightAt From 0 to 1.
 */
export function reviewPins(marks, scale, heightAt) {
  const rank = (/** @type {Mark} */ mark) => GRADES.indexOf(mark.grade ?? "");
  /** @type {Mark[]} */
  const kept = [];
  for (const mark of [...marks].sort((one, other) => rank(other) - rank(one))) {
    if (kept.every((other) => Math.abs(scale(other.at) - scale(mark.at)) >= DOT_WIDTH))
      kept.push(mark);
  }
  return kept.map((mark) => {
    const pin = makePin([mark], scale(mark.at), "");
    pin.element.dataset.grade = mark.grade;
    pin.element.style.bottom = `${100 * heightAt(mark.at)}%`;
    return pin;
  });
}
