// Arrows for the move that was played and the better one, each on the edge that it points to.

import { byId, make } from "../dom.js";
import { DIRECTION_NAMES } from "../slide.js";

/**
 * @param {"played" | "better"} kind
 * @param {number} direction
 */
function makeArrow(kind, direction) {
  const attributes = { class: kind, "data-direction": DIRECTION_NAMES[direction] };
  return make("span", attributes, kind);
}

/** @param {import("./marks.js").Mark["choice"]} choice */
export function drawArrows(choice) {
  const arrows = choice
    ? [makeArrow("played", choice.played), makeArrow("better", choice.best)]
    : [];
  byId("arrows").replaceChildren(...arrows);
}
