// Sentences that more than one screen of play needs.

import { counted } from "./text.js";

/** @param {string} words As the referee gives them, with no capital or full stop. */
export const sentence = (words) => `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;

/** @type {(number: number, most: number | null) => string} */
export const attemptOf = (number, most) => `attempt ${number}${most ? ` of ${most}` : ""}`;

/** @type {Record<import("./session.js").NoticeKind, (moves: string) => string>} */
const NOTICES = {
  not_started: () => "The referee did not record your start, and offers other tiles.",
  resumed: () => "Carry on. The clock kept running.",
  moves_lost: (moves) => `The referee has lost the last ${moves}, as a power cut can cause.`,
  moves_unseen: (moves) => `The referee's record has ${moves} not seen here.`,
  moves_dropped: (moves) => `Dropped ${moves} made ahead for another board.`,
};

/** @param {import("./session.js").Notice[]} notices */
export const noticesInWords = (notices) =>
  notices.map(({ kind, count }) => NOTICES[kind](counted(count, "move"))).join(" ");

/** @param {{cause?: string}} interruption */
export const interruptionInWords = ({ cause }) =>
  `${sentence(cause ?? "the referee cannot be reached")} Trying again…`;
