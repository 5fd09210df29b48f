// Sentences that several of the play screens share.

import { counted, sentence } from "./text.js";

/** @param {import("./session-connection.js").AttemptInfo} info */
export const attemptOf = ({ attempt, attempts }) =>
  `attempt ${attempt}${attempts ? ` of ${attempts}` : ""}`;

/** @param {import("./session-contest.js").Contest} contest */
export const resigningInWords = ({ target }) =>
  target
    ? `The attempt is used, and is not ranked without the ${target} tile.`
    : "The game ends as it stands, and counts.";

/** @type {Record<import("./session.js").NoticeKind, (moves: string) => string>} */
const NOTICES = {
  not_started: () => "The referee did not record your start, and offers other tiles.",
  back: () => "Go back once more to leave. Your game will wait.",
  resumed: () => "Carry on. The clock kept running.",
  terms_changed: () => "The organiser has changed the terms.",
  joined_again: () => "The referee no longer knew you, so you have joined again.",
  moves_unseen: (moves) => `The referee's record has ${moves} not seen here.`,
  moves_unsent: (moves) => `Your last ${moves} did not reach the referee.`,
  moves_dropped: (moves) => `Dropped ${moves} made while waiting for the referee.`,
};

/** @param {import("./session.js").Notice[]} notices */
export const noticesInWords = (notices) =>
  notices.map(({ kind, count = 0 }) => NOTICES[kind](counted(count, "move"))).join(" ");

/** @param {{cause?: string}} interruption */
export const interruptionInWords = ({ cause }) =>
  `${sentence(cause ?? "the referee cannot be reached")} Trying again…`;
