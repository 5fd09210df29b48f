// Keeps the current move in the page's address, as in `#3749`, and seeks when the address changes.

import { copyText } from "../dom.js";
import { grouped } from "../text.js";

/** Safari throws if the address changes over 100 times in 30 seconds. */
const WRITE_MILLISECONDS = 400;
/** A move number. People may copy it with any kind of thousands separator. */
const MOVE = /^(\d+|\d{1,3}([,._'’\s]\d{3})+)$/;

/** The move that the address names, if it names one. */
function namedMove() {
  try {
    const fragment = decodeURIComponent(location.hash.slice(1));
    // A link at the end of a sentence may bring its punctuation along.
    const text = fragment.replace(/[.,;:!?)\s]+$/, "");
    return MOVE.test(text) ? Number(text.replace(/\D/g, "")) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {number} at */
function linkTo(at) {
  return new URL(`#${at}`, location.href).href;
}

/** @param {string} link */
function replaceAddress(link) {
  try {
    history.replaceState(null, "", link);
  } catch {
    // A preview, such as that of an attachment, may have no address that can change.
  }
}

export class Address {
  #game;
  #playback;
  #notify;
  /** @type {number | undefined} Set while writes are being throttled. */
  #timer;
  #isStale = false;

  /**
   * @param {import("./game.js").Game} game
   * @param {import("./playback.js").Playback} playback
   * @param {(text: string) => void} notify
   */
  constructor(game, playback, notify) {
    this.#game = game;
    this.#playback = playback;
    this.#notify = notify;
    addEventListener("hashchange", (event) => {
      // A delayed `write` may have replaced the address between the change and this event.
      replaceAddress(event.newURL);
      this.read();
    });
  }

  read() {
    const wanted = namedMove();
    if (wanted === undefined) return;
    const { from, to } = this.#game;
    this.#playback.seek(wanted);
    if (wanted === this.#playback.at) return;
    this.write();
    const move = Number.isSafeInteger(wanted) ? `move ${grouped(wanted)}` : "such move";
    const shown = wanted > to ? `last, ${grouped(to)}` : `first, ${grouped(from)}`;
    this.#notify(`There is no ${move} here. This is the ${shown}.`);
  }

  /** Brings the address up to date, at once or shortly, and adds nothing to the history. */
  write() {
    this.#isStale = this.#timer !== undefined;
    if (this.#isStale) return;
    replaceAddress(linkTo(this.#playback.at));
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#isStale) this.write();
    }, WRITE_MILLISECONDS);
  }

  async copy() {
    if (this.#playback.isPlaying) this.#playback.toggle();
    const { at } = this.#playback;
    // A site may show a game at an address that is no use to anyone else.
    const { link: shared = location.href } = document.body.dataset;
    if (!shared) return this.#notify("This replay has no link yet.");
    const link = new URL(`#${at}`, shared).href;
    const isCopied = await copyText(link);
    this.#notify(isCopied ? `Copied a link to move ${grouped(at)}.` : `Copy this link: ${link}`);
  }
}
