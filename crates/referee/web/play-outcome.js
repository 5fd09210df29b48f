// What a finished game means for its player: a best, a rank, a streak, and how it was lost. A guest
// is asked for a name here.

import { ask, messageOf } from "./club-http.js";
import { byId, copyText, make, setText } from "./dom.js";
import { poll } from "./poll.js";
import { ROOT } from "./root.js";
import { counted, grouped, sentence } from "./text.js";

/**
 * @typedef {import("./session-receipt.js").Receipt} Receipt
 * @typedef {NonNullable<Receipt["checked"]>} Checked
 *
 * @typedef {object} Outcome
 * @property {string} title
 * @property {boolean} guest
 * @property {number | null} previous_best
 * @property {boolean} new_best
 * @property {number | null} rank
 * @property {number | null} previous_rank
 * @property {number} ranked
 * @property {number | null} streak
 * @property {boolean} daily
 */

/** @param {Checked} checked */
const tilesOf = ({ game }) => game.cells.map((exponent) => exponent && 2 ** exponent);

/** @param {Outcome} outcome */
const streakInWords = ({ streak, daily }) =>
  streak && (daily ? `${streak}-day streak` : streak > 1 && `${streak} rounds in a row`);

/** @param {Outcome} outcome */
function rankInWords({ rank, previous_rank, ranked, guest }) {
  if (!rank) return "";
  const change =
    previous_rank && (previous_rank > rank ? `up ${previous_rank - rank}` : "no change");
  const place = `${guest ? "Would rank" : "Rank"} ${grouped(rank)} of ${grouped(ranked)}`;
  return change ? `${place}, ${change}` : place;
}

/**
 * @param {Checked} checked
 * @param {Outcome} [outcome]
 */
function drawFacts(checked, outcome) {
  const sum = tilesOf(checked).reduce((total, tile) => total + tile);
  const best = outcome?.previous_best ?? 0;
  /** @type {[text: string | number | boolean | null | undefined, isGood?: boolean][]} */
  const facts = [
    [outcome?.new_best && `New personal best, by ${grouped(checked.game.score - best)}`, true],
    [`Board sum ${grouped(sum)}`],
    [outcome && rankInWords(outcome), (outcome?.previous_rank ?? 0) > (outcome?.rank ?? Infinity)],
    [outcome && streakInWords(outcome)],
  ];
  const items = facts.flatMap(([text, isGood]) =>
    text ? [make("li", isGood ? { class: "good" } : {}, String(text))] : [],
  );
  byId("result-facts").replaceChildren(...items);
}

/**
 * The line to paste into a chat after a round of a series.
 * @param {Checked} checked
 * @param {Outcome} outcome
 */
function lineOf(checked, outcome) {
  const parts = [
    `${outcome.title}: ${counted(checked.game.score, "point")}`,
    `${Math.max(...tilesOf(checked))} tile`,
    outcome.rank && !outcome.guest && `rank ${outcome.rank} of ${outcome.ranked}`,
    streakInWords(outcome),
  ];
  return parts.filter(Boolean).join(" · ");
}

export class OutcomeView {
  /** @type {Receipt | undefined} */
  #receipt;
  #line = "";
  #onNamed;

  /** @param {(name: string) => void} onNamed */
  constructor(onNamed) {
    this.#onNamed = onNamed;
    byId("result-share").addEventListener("click", () => this.#share());
    byId("keep", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#takeName();
    });
  }

  /** @param {Receipt | undefined} receipt The one on the screen. */
  show(receipt) {
    if (receipt === this.#receipt) return;
    this.#receipt = receipt;
    this.#line = "";
    for (const id of ["keep", "kept", "result-line", "result-loss"]) byId(id).hidden = true;
    byId("proof", HTMLDetailsElement).open = false;
    byId("result-facts").replaceChildren();
    setText(byId("result-share"), "Share");
    if (!receipt?.checked) return;
    drawFacts(receipt.checked);
    void this.#loadOutcome(receipt, receipt.checked);
    if (receipt.checked.ending === "over") void this.#loadLoss(receipt);
  }

  /**
   * Asks for something about a game, while its result is on the screen.
   * @param {string} route
   * @param {Receipt} receipt
   */
  #ask(route, receipt) {
    const link = new URL(`api/${route}/${receipt.witness.heading.commitment}`, ROOT);
    return poll(link, { isWanted: () => this.#receipt === receipt });
  }

  /**
   * @param {Receipt} receipt
   * @param {Checked} checked
   */
  async #loadOutcome(receipt, checked) {
    /** @type {Outcome | null} */
    const outcome = await this.#ask("outcomes", receipt).catch(() => null);
    if (!outcome) return;
    drawFacts(checked, outcome);
    byId("keep").hidden = !outcome.guest || !byId("kept").hidden;
    this.#line = outcome.streak && !receipt.witness.target ? lineOf(checked, outcome) : "";
    setText(byId("result-line"), `${this.#line} ${receipt.page}`);
    byId("result-line").hidden = !this.#line;
  }

  /** @param {Receipt} receipt */
  async #loadLoss(receipt) {
    const loss = byId("result-loss");
    setText(loss, "Looking at how the game was lost…");
    loss.hidden = false;
    const words = await this.#ask("reviews", receipt).then(
      (review) => review?.ending && [make("b", {}, "How it ended. "), review.ending.text],
      (refusal) => [sentence(messageOf(refusal))],
    );
    if (this.#receipt !== receipt) return;
    loss.hidden = !words;
    loss.replaceChildren(...(words ?? []));
  }

  async #takeName() {
    const [button, refusal] = [byId("keep-submit", HTMLButtonElement), byId("keep-refusal")];
    const body = { player: byId("keep-name", HTMLInputElement).value };
    button.disabled = true;
    setText(refusal, "");
    try {
      const { player } = await ask("PATCH", new URL("api/me", ROOT), { body });
      setText(byId("kept-name"), player);
      byId("kept-page", HTMLAnchorElement).href = new URL("you", ROOT).href;
      [byId("keep").hidden, byId("kept").hidden] = [true, false];
      this.#onNamed(player);
      if (this.#receipt?.checked) void this.#loadOutcome(this.#receipt, this.#receipt.checked);
    } catch (error) {
      setText(refusal, messageOf(error));
    }
    button.disabled = false;
  }

  /** A phone has a sheet of apps to share with. Elsewhere, the clipboard is what people expect. */
  async #share() {
    const text = `${this.#line} ${this.#receipt?.page}`.trim();
    if (navigator.share && matchMedia("(pointer: coarse)").matches) {
      const error = await navigator.share({ text }).catch((error) => error);
      if (!error || error.name === "AbortError") return;
    }
    setText(byId("result-share"), (await copyText(text)) ? "Copied" : "Not copied");
  }
}
