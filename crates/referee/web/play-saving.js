// Downloads of files that the page makes itself.

import { make } from "./dom.js";
import { logOf } from "./seen-game.js";

/**
 * @param {string} name
 * @param {object} value
 */
function saveJson(name, value) {
  const text = JSON.stringify(value, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: name }).click();
}

/** @param {import("./session-receipt.js").Receipt} receipt */
export function saveEvidence({ witness: seenAttempt, mismatch, evidence }) {
  const name = `evidence-attempt-${seenAttempt.heading.attempt}.json`;
  saveJson(name, { mismatch, witness: seenAttempt, received: evidence });
}

/**
 * Saves the game that was seen, as a replay with no seal.
 * @param {import("./seen-attempt.js").SeenAttempt} seenAttempt
 */
export function saveMoves({ heading: { player, size, rules, attempt }, seen }) {
  if (!seen) return;
  const replay = { format: "replay2048", version: 1, size, rules, player, score: seen.score };
  saveJson(`lost-attempt-${attempt}.json`, { ...replay, ...logOf(seen) });
}
