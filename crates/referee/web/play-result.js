// The result screen: how an attempt ended, whether its checks passed, and links to the sealed game.
// `play-outcome.js` adds what the site knows.

import { byId, setText } from "./dom.js";
import { saveEvidence, saveMoves } from "./play-saving.js";
import { clock, counted, sentence } from "./text.js";

/**
 * @typedef {import("./session-receipt.js").Receipt} Receipt
 * @typedef {import("./session-contest.js").Contest} Contest
 */

const ENDINGS = {
  over: "Game over",
  resigned: "Resigned",
  target: "Target reached",
  closed: "Time is up",
  limit: "Move limit reached",
  stopped: "Stopped by the organiser",
};
const LOSSES = {
  restore: "The organiser has restored a backup",
  delete: "The organiser has deleted the contest",
};

/**
 * @param {Receipt} receipt
 * @returns {{tone: string, title: string, verdict: string}}
 */
function inWords({ witness: seenAttempt, checked, lostBy, mismatch }) {
  if (mismatch) {
    const verdict = `${sentence(mismatch)} Save the evidence, and tell the organiser.`;
    return { tone: "bad", title: "This referee cannot be trusted", verdict };
  }
  if (!checked && lostBy) {
    const verdict = `${LOSSES[lostBy]}, so the referee has no record of this attempt.`;
    return { tone: "warning", title: `Attempt ${seenAttempt.heading.attempt} is lost`, verdict };
  }
  if (!checked) {
    const verdict = "The referee does not hand over its signed game. Ask the organiser for it.";
    return { tone: "warning", title: `Attempt ${seenAttempt.heading.attempt} has ended`, verdict };
  }

  const { game, ending, elapsed } = checked;
  const thousandths = String(elapsed % 1000).padStart(3, "0");
  const { target } = seenAttempt;
  const result = target ? `no ${target} tile, so no time` : counted(game.score, "point");
  const title =
    ending === "target"
      ? `${ENDINGS.target} in ${clock(elapsed)}.${thousandths}`
      : `${ENDINGS[ending]}: ${result}`;
  const unseen = game.turns.length - (seenAttempt.seen?.turns.length ?? 0);
  if (lostBy) {
    const lacking = `which lacks your last ${counted(-unseen, "move")}`;
    const verdict = `${LOSSES[lostBy]}, ${lacking}. The rest is signed, and its tiles check out.`;
    return { tone: "warning", title, verdict };
  }
  const sentences = [
    "Refereed. Every tile checks out.",
    seenAttempt.isOwnNonce
      ? "The referee could not have chosen them."
      : "This browser did not see the game start, so only the device that did can tell that the referee could not have chosen them.",
    unseen > 0 ? `The game has ${counted(unseen, "move")} not seen here.` : "",
    // Only a receipt that an earlier release stored can be short of moves, and yet not lost.
    unseen < 0 ? `It lacks the last ${counted(-unseen, "move")} that you made.` : "",
  ];
  const tone = seenAttempt.isOwnNonce && unseen >= 0 ? "good" : "warning";
  return { tone, title, verdict: sentences.filter(Boolean).join(" ") };
}

/**
 * Says why the player has no next attempt. Returns an empty string if they may have one.
 * @param {Contest} contest
 * @param {Receipt} receipt
 */
function whyNoNextAttempt(contest, { witness: seenAttempt, checked }) {
  if (contest.isDeleted || contest.phase() === "closed") return "The contest is over.";
  // The organiser may have given more attempts since this one began, as by voiding it.
  const { attempt, attempts = contest.attempts } = seenAttempt.heading;
  const isLast = [attempts, contest.attempts].every((limit) => limit && attempt >= limit);
  return isLast && checked && checked.ending !== "stopped" ? "That was your last attempt." : "";
}

/**
 * @param {Contest} contest
 * @param {Receipt} receipt
 */
export function drawResult(contest, receipt) {
  const { witness: seenAttempt, page, checked, lostBy, mismatch } = receipt;
  const { tone, title, verdict } = inWords(receipt);
  const last = whyNoNextAttempt(contest, receipt);
  const texts = {
    "result-title": title,
    verdict,
    next: mismatch ? "Play on anyway" : "Again",
    "result-last": last,
    "proof-commitment": seenAttempt.heading.commitment,
    "proof-secret": checked?.secret ?? "",
    "proof-nonce": seenAttempt.nonce,
  };
  for (const [id, text] of Object.entries(texts)) setText(byId(id), text);
  const shown = {
    next: !last,
    "result-last": last,
    "result-leave": last && !contest.isFront,
    "result-view": checked,
    "result-share": checked,
    "result-moves": lostBy && seenAttempt.seen,
    "result-evidence": !checked && !lostBy,
    proof: checked,
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;

  byId("result").dataset.tone = tone;
  byId("next").classList.toggle("primary", !mismatch);
  byId("result-evidence").onclick = () => saveEvidence(receipt);
  byId("result-moves").onclick = () => saveMoves(seenAttempt);
  if (!page) return;
  byId("result-view", HTMLAnchorElement).href = `${page}#worst`;
  byId("result-download", HTMLAnchorElement).href = `${page}.r2048`;
}
