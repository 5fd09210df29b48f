// Polls the site for the engine's review, which is computed in the background, and shows it.

import { byId, make, setText } from "../dom.js";
import { DIRECTIONS } from "../slide.js";
import { counted, grouped } from "../text.js";
import { DIRECTION_NAMES } from "./game.js";

/**
 * @typedef {object} MarkedMove
 * @property {number} move Counted from 1.
 * @property {string} played
 * @property {string} best
 * @property {string | null} [grade]
 * @property {number | null} [points_lost]
 * @property {number} [risk_added]
 * @property {number} [share_lost]
 * @property {boolean} [exact]
 * @property {{text: string}} [why]
 */

/**
 * @typedef {object} Review
 * @property {number | null} [accuracy]
 * @property {number | null} [luck]
 * @property {number | null} [turning_point]
 * @property {boolean} [exact]
 * @property {Split | null} [split]
 * @property {string[]} [caveats]
 * @property {{text: string} | null} [ending]
 * @property {MarkedMove[]} [marks]
 * @property {number} [marks_left_out]
 * @property {boolean} [table_missing]
 */

/** @typedef {{expected: number, lost_to_moves: number, luck: number, to_come: number}} Split */

/**
 * @typedef {object} Progress
 * @property {number} ahead
 * @property {number} done
 * @property {number} moves
 * @property {number | null} [solving]
 * @property {MarkedMove[]} [marks]
 */

const POLL_MILLISECONDS = 1000;
/** The HTTP statuses that mean "try again later". */
const BUSY = [429, 502, 503, 504];
const MAX_RETRIES = 5;
/** A smaller estimate of points says only that the game is nearly over. */
const MIN_ESTIMATE = 100;

/**
 * Fills the review's section. Calls `showMarks` with all marks so far, in order, when they change.
 * @param {string} link
 * @param {(marks: import("./marks.js").Mark[]) => void} showMarks
 */
export async function loadReview(link, showMarks) {
  let shown = 0;
  const review = await poll(link, (progress) => {
    const { marks = [] } = progress;
    drawProgress(progress);
    if (marks.length !== shown) showMarks(marksOf(marks));
    shown = marks.length;
  });
  byId("review-progress").hidden = true;
  if (typeof review === "string") {
    setText(byId("review-state"), `There is no review: ${review}.`);
    return showMarks([]);
  }
  const moves = review.marks ?? [];
  drawSummary(review, moves.length);
  showMarks(marksOf(moves, review.turning_point));
}

/**
 * @param {string} link
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Review | string>} The review, or why there is none.
 */
async function poll(link, onProgress) {
  for (let failures = 0; ;) {
    const response = await fetch(link).catch(() => null);
    const body = await response?.json().catch(() => null);
    if (response?.status === 200 && body) return body;
    if (response?.status === 202 && body) {
      failures = 0;
      onProgress(body);
    } else if ((response && !BUSY.includes(response.status)) || ++failures > MAX_RETRIES) {
      return body?.message ?? "the site did not give one, so reload the page to ask again";
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS * 2 ** failures));
  }
}

/** @param {Progress} progress */
function drawProgress({ ahead, done, moves, solving }) {
  let state = `The engine has judged ${grouped(done)} of ${counted(moves, "move")}.`;
  if (typeof solving === "number") state = "Working out perfect play for this size, just once.";
  if (ahead > 0) state = `Waiting for the engine, behind ${counted(ahead, "other game")}.`;
  setText(byId("review-state"), state);
  byId("review-progress", HTMLProgressElement).value = solving ?? done / Math.max(1, moves);
}

/**
 * @param {Review} review
 * @param {number} marked
 */
function drawSummary(review, marked) {
  const { accuracy, luck, turning_point, exact, split, marks_left_out, table_missing } = review;
  const figures = byId("review-figures");
  /** @type {(name: string, value: Node | string) => void} */
  const add = (name, value) =>
    figures.append(make("div", {}, make("dt", {}, name), make("dd", {}, value)));
  const judge = exact ? "Perfect play" : "The engine";
  const sentences = [
    marked > 0
      ? `${judge} marks ${counted(marked, "move")}. Choose one to see what was better.`
      : `${judge} marks no move.`,
  ];
  if (table_missing) {
    sentences.push("This is an estimate: the site has no table of perfect play for this size now.");
  }
  if (marks_left_out) sentences.push(`${counted(marks_left_out, "lesser mark")} did not fit.`);
  sentences.push(...(review.caveats ?? []));
  if (typeof accuracy === "number") add("Accuracy", `${accuracy.toFixed(1)}%`);
  if (typeof luck === "number") {
    const tenths = Math.round(10 * luck);
    add("Luck", `${tenths < 0 ? "−" : "+"}${(Math.abs(tenths) / 10).toFixed(1)}`);
    sentences.push("Luck is how kind the new tiles were: most games lie between −2 and +2.");
  }
  if (turning_point) {
    const at = String(turning_point - 1);
    add("Turning point", make("a", { href: `#${at}`, "data-at": at }, grouped(turning_point)));
  }
  if (split) sentences.push(sentenceOf(split));
  if (review.ending) sentences.push(`How it ended: ${review.ending.text}`);
  figures.hidden = figures.childElementCount === 0;
  setText(byId("review-state"), sentences.join(" "));
}

/** @param {Split} split */
function sentenceOf({ expected, lost_to_moves, luck, to_come }) {
  const spawns = `the new tiles ${luck < 0 ? "took" : "gave"} ${grouped(Math.abs(luck))}`;
  const rest = to_come > 0 ? `, with ${grouped(to_come)} still to come` : "";
  const start = `Perfect play expects ${counted(expected, "point")}`;
  return `${start}; the moves lost ${grouped(lost_to_moves)}, and ${spawns}${rest}.`;
}

/**
 * @param {MarkedMove[]} moves
 * @param {number | null} [turningPoint]
 */
function marksOf(moves, turningPoint) {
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
  return { kind: "review", at: move.move - 1, title, text, grade, choice };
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
  return percent > 0 ? `It added ${percent}% to the risk of losing within 5 moves.` : "";
}
