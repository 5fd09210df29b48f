// Shows the engine's review, which the page either carries or asks its site for.

import { byId, make, setText } from "../dom.js";
import { poll } from "../poll.js";
import { counted, grouped } from "../text.js";
import { marksOf } from "./review-marks.js";

/** @typedef {import("./review-marks.js").MarkedMove} MarkedMove */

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

/**
 * Fills the review's section. Calls `showMarks` with all marks so far, in order, when they change.
 * @param {(marks: import("./marks.js").Mark[]) => void} showMarks
 * @param {(text: string) => void} showWait Called with why the review is not here yet, and at last with "".
 */
export async function loadReview(showMarks, showWait) {
  const state = byId("review-state");
  const carried = document.getElementById("carried-review")?.textContent;
  let shown = 0;
  /** @type {import("../poll.js").Options} */
  const handlers = {
    onProgress: (/** @type {Progress} */ progress) => {
      const { marks = [] } = progress;
      drawProgress(progress);
      showWait(`Reviewing… ${state.textContent}`);
      if (marks.length !== shown) showMarks(marksOf(marks));
      shown = marks.length;
    },
    onTrouble: (isBusy) => {
      setText(state, `The site ${isBusy ? "is busy" : "cannot be reached"}. Trying again…`);
      showWait(`No review yet. ${state.textContent}`);
    },
  };
  /** @type {Review | null} */
  const review = carried
    ? JSON.parse(carried)
    : await poll(byId("review").dataset.link ?? "", handlers).catch((refusal) => {
        setText(state, `There is no review: ${refusal.message}.`);
        return null;
      });
  byId("review-progress").hidden = true;
  showWait("");
  const moves = review?.marks ?? [];
  if (review) drawSummary(review, moves.length);
  showMarks(marksOf(moves, review?.turning_point));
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
  const count = marked > 0 ? counted(marked, "move") : "no move";
  const rest = marks_left_out ? ` ${counted(marks_left_out, "lesser mark")} did not fit.` : "";
  setText(byId("review-state"), `${judge} marks ${count}.${rest}`);

  const notes = byId("review-notes");
  /** @type {(kind: string, text: string) => void} */
  const note = (kind, text) => notes.append(make("p", { class: kind }, text));
  if (table_missing) {
    note("warning", "This is an estimate: there was no table of perfect play for this size.");
  }
  for (const caveat of review.caveats ?? []) note("warning", caveat);
  if (review.ending) note("ending", `How it ended: ${review.ending.text}`);
  if (split) note("split", sentenceOf(split));
  if (typeof accuracy === "number") add("Accuracy", `${accuracy.toFixed(1)}%`);
  if (typeof luck === "number") {
    const tenths = Math.round(10 * luck);
    add("Luck", `${tenths < 0 ? "−" : "+"}${(Math.abs(tenths) / 10).toFixed(1)}`);
    note("aside", "Luck is how kind the new tiles were: most games lie between −2 and +2.");
  }
  if (turning_point) {
    const at = String(turning_point - 1);
    add("Turning point", make("a", { href: `#${at}`, "data-at": at }, grouped(turning_point)));
  }
  figures.hidden = figures.childElementCount === 0;
}

/** @param {Split} split */
function sentenceOf({ expected, lost_to_moves, luck, to_come }) {
  const spawns = `the new tiles ${luck < 0 ? "took" : "gave"} ${grouped(Math.abs(luck))}`;
  const rest = to_come > 0 ? `, with ${grouped(to_come)} still to come` : "";
  const start = `Perfect play expects ${counted(expected, "point")}`;
  return `${start}; the moves lost ${grouped(lost_to_moves)}, and ${spawns}${rest}.`;
}
