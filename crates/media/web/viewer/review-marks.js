// Puts the moves that a review marks into words.

import { MIN_ESTIMATE, RISK_MOVES } from "../outlooks.js";
import { DIRECTIONS, DIRECTION_NAMES } from "../slide.js";
import { counted, grouped } from "../text.js";

/**
 * @typedef {object} Verdict
 * @property {number} move Counted from 1.
 * @property {string} played
 * @property {string} best
 * @property {string | null} [grade]
 * @property {number | null} [points_lost]
 * @property {number} [risk_added]
 * @property {number} [share_lost]
 * @property {import("../variations.js").Explanation} [why]
 *
 * @typedef {Verdict & import("../outlooks.js").Assessment} MarkedMove
 */

/**
 * @param {MarkedMove[]} moves
 * @param {number | null} [turningPoint]
 */
export function marksOf(moves, turningPoint) {
  const marks = moves.map((move) => markOf(move, move.move === turningPoint));
  return marks.sort((one, other) => one.at - other.at);
}

/**
 * @param {MarkedMove} move
 * @param {boolean} isTurningPoint
 * @returns {import("./marks.js").Mark}
 */
function markOf(move, isTurningPoint) {
  const [played, best] = [move.played, move.best].map((letter) => DIRECTIONS.indexOf(letter));
  const choice = played >= 0 && best >= 0 && played !== best ? { played, best } : undefined;
  const sentences = [
    choice && `Moved ${DIRECTION_NAMES[played]}, but ${DIRECTION_NAMES[best]} was better.`,
    costOf(move),
    move.why?.text,
    isTurningPoint && "The game turned here.",
  ];
  const grade = move.grade ?? "marked";
  const title = `Move ${grouped(move.move)}: ${grade}`;
  const text = sentences.filter(Boolean).join(" ");
  return { kind: "review", at: move.move - 1, title, text, grade, choice, move };
}

/** @param {MarkedMove} move */
function costOf({ points_lost, risk_added = 0, share_lost = 0, exact }) {
  if (exact) {
    const points = points_lost ? counted(points_lost, "point") : "under a point";
    return `It cost ${points}, ${Math.round(100 * share_lost)}% of what was still to come.`;
  }
  if (points_lost && points_lost < MIN_ESTIMATE) return `It cost under ${MIN_ESTIMATE} points.`;
  if (points_lost) return `It cost about ${counted(points_lost, "point")}.`;
  const percent = Math.round(100 * risk_added);
  return percent > 0
    ? `It added ${percent}% to the risk of losing within ${RISK_MOVES} moves.`
    : "";
}
