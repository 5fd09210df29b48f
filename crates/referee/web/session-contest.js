// A contest's terms, which the organiser can change, and the referee's clock, by which it opens and
// closes.

import { Intercepted, ask, isRefusal } from "./session-http.js";

/** @typedef {{at: string, cause: "restore" | "delete"}} Reset */

/** @param {string | null | undefined} moment */
const timeOf = (moment) => (moment ? Date.parse(moment) : null);

export class Contest {
  size = "";
  rules = "";
  /** @type {number | null} */
  attempts = null;
  /** @type {number | null} The tile that ends a race. */
  target = null;
  isOpenEntry = false;
  /** @type {number | null} */
  opens = null;
  /** @type {number | null} */
  closes = null;
  /** @type {Reset | null} When the referee last lost attempts in public. Only `refresh` sets it. */
  reset = null;
  isDeleted = false;
  /** How far the referee's clock is ahead of ours. */
  #skew = 0;

  /**
   * @param {URL} root The referee's address.
   * @param {Record<string, string | undefined>} terms As the page gives them.
   */
  constructor(root, terms) {
    this.root = root;
    this.name = terms.name ?? "";
    this.key = terms.key ?? "";
    this.#adopt({ ...terms, open_entry: terms.openEntry === "true" });
  }

  now() {
    return Date.now() + this.#skew;
  }

  phase() {
    if (this.closes !== null && this.closes <= this.now()) return "closed";
    return this.opens !== null && this.now() < this.opens ? "not_open" : "open";
  }

  /** Fetches the listing. It rejects unless this same referee gives it. */
  async refresh() {
    const url = new URL(`api/contests/${this.name}`, this.root);
    const listing = await ask(url, (body) => Boolean(body?.key && body.size)).catch((error) => {
      if (isRefusal(error, "no_contest")) this.isDeleted = true;
      throw error;
    });
    if (listing.key !== this.key) throw new Intercepted("one with another key is in its place");
    this.isDeleted = false;
    this.#adopt(listing);
  }

  /** @param {Record<string, any>} listing */
  #adopt(listing) {
    this.size = listing.size;
    this.rules = listing.rules;
    this.attempts = Number(listing.attempts) || null;
    this.target = Number(listing.count.match(/^race:(\d+)$/)?.[1]) || null;
    this.isOpenEntry = listing.open_entry;
    this.opens = timeOf(listing.opens);
    this.closes = timeOf(listing.closes);
    this.reset = listing.reset ?? null;
    this.#skew = (timeOf(listing.now) ?? Date.now()) - Date.now();
  }
}
