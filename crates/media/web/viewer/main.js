// The viewer: makes its parts, and tells each when the position changes.

import { BoardView } from "../board.js";
import { byId, setText } from "../dom.js";
import { grouped, localTime } from "../text.js";
import { Address } from "./address.js";
import { drawArrows } from "./arrows.js";
import { Caption } from "./caption.js";
import { bindControls } from "./controls.js";
import { Game } from "./game.js";
import { GradedList } from "./grades.js";
import { MarkList } from "./list.js";
import { Marks } from "./marks.js";
import { Playback } from "./playback.js";
import { loadReview } from "./review.js";
import { SpeedMenu } from "./speeds.js";
import { Study } from "./study.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("./marks.js").Mark} Mark */

/** The share of a move's animation that the slide takes. The rest is for the new tile. */
const SLIDING_SHARE = 0.45;

/** @type {import("./game.js").Data} */
const data = JSON.parse(byId("game").textContent ?? "");
/** @type {Mark[]} */
const milestones = data.milestones.map(({ at, exponent }) => {
  const text = `The first ${2 ** exponent} tile`;
  return { kind: "milestone", at, title: `Move ${grouped(at)}`, text, exponent };
});
/** @type {Mark[]} */
const bookmarks = data.bookmarks.map(({ at, note }) => {
  return { kind: "bookmark", at, title: `Move ${grouped(at)}`, text: note || "Bookmark" };
});

const game = new Game(data);
const marks = new Marks();
const playback = new Playback(game, show);
const board = new BoardView(byId("board"), data.rows, data.columns);
const caption = new Caption(game, marks);
const timeline = new Timeline(game, marks, playback);
const address = new Address(game, playback, (text) => caption.notify(text));
const speeds = new SpeedMenu(playback, data.speed);
const study = document.getElementById("study") && new Study(game, playback);
const lists = [
  new MarkList(byId("bookmarks"), bookmarks),
  new MarkList(byId("milestones"), milestones, Math.max(1, milestones.length)),
];

/** @param {import("./playback.js").Change} change */
function show(change) {
  const { position, previous, isSeek, animation } = change;
  const { at, isPlaying } = playback;
  if (animation) {
    const { step, milliseconds } = animation;
    board.slide(step.slid, milliseconds * SLIDING_SHARE);
    board.spawn(step.spawn.cell, step.spawn.exponent, milliseconds * (1 - SLIDING_SHARE));
  } else if (isSeek || at !== previous) {
    board.show(position.cells);
  }
  setText(byId("score"), grouped(position.score));
  setText(byId("move"), grouped(at));
  byId("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  byId("ending").classList.toggle("ahead", at < game.to);
  timeline.show(at);
  study?.show(position);
  caption.show(change, isPlaying);
  drawArrows(isPlaying ? undefined : marks.between(at).find((mark) => mark.choice)?.choice);
  if (!isPlaying) for (const list of lists) list.follow(at);
  if (at !== previous) address.write();
}

/**
 * @param {GradedList} list
 * @param {Mark[]} reviewed All of the review's marks so far.
 */
function showReview(list, reviewed) {
  const isOnMark = () => marks.between(playback.at).some((mark) => mark.kind === "review");
  const wasOnMark = isOnMark();
  list.show(reviewed);
  marks.setReviewed(reviewed);
  study?.setMarks(reviewed);
  timeline.drawPins();
  if ((wasOnMark || isOnMark()) && !playback.isPlaying) playback.seek(playback.at);
}

// The page arrives with the final figures, which are the widest. Their width is kept, so that the
// boxes never have to grow.
for (const figure of [byId("score"), byId("move")]) {
  const text = figure.textContent ?? "";
  const digits = text.replaceAll(",", "").length;
  figure.style.minWidth = `${digits + 0.6 * (text.length - digits)}ch`;
}
for (const time of document.querySelectorAll("time")) time.textContent = localTime(time.dateTime);
marks.add([...bookmarks, ...milestones]);
bindControls({ game, marks, playback, speeds, address, study });
playback.seek(game.from);
address.read();
if (study) {
  const list = new GradedList(byId("review-marks"));
  lists.push(list.marks);
  list.marks.follow(playback.at);
  loadReview(
    (reviewed) => showReview(list, reviewed),
    (text) => caption.setStatus(text),
  ).then(() => {
    // The address names a move instead, once the reader has gone to one.
    if (location.hash === "#worst" && !playback.isPlaying) study.goToWorst();
  });
}
