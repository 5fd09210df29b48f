// A contest's terms, which the organiser can change, and the referee's clock, which decides when
// the contest opens and closes.

import { ask } from "./club-http.js";
import { Intercepted, requestJson, isRefusal } from "./session-http.js";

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
  isForMembers = false;
  isPrivate = false;
  /** @type {number | null} The seconds that each player has, from their first attempt. */
  window = null;
  /** @type {number | null} */
  opens = null;
  /** @type {number | null} */
  closes = null;
  /**
   * @type {Reset | null} The last restore or deletion that lost attempts. Only `refresh` sets it.
   */
  reset = null;
  isDeleted = false;
  /** Milliseconds by which the referee's clock is ahead of ours. */
  #clockOffset = 0;

  /**
   * @param {URL} root The referee's address.
   * @param {Record<string, string | undefined>} terms The data attributes of the contest's page.
   */
  constructor(root, terms) {
    this.root = root;
    this.name = terms.name ?? "";
    this.key = terms.key ?? "";
    /** The name of whoever is signed in, if they may enter. */
    this.member = terms.member;
    this.memberId = terms.memberId;
    /** Whether someone who is not signed in can play as a guest. */
    this.takesGuests = "takesGuests" in terms;
    /** Whether it is played on the front page, where a game starts by itself. */
    this.isFront = "best" in terms;
    const entry = { open_entry: terms.openEntry === "true", members: terms.members === "true" };
    this.#applyListing({ ...terms, ...entry });
  }

  now() {
    return Date.now() + this.#clockOffset;
  }

  phase() {
    if (this.closes !== null && this.closes <= this.now()) return "closed";
    return this.opens !== null && this.now() < this.opens ? "not_open" : "open";
  }

  /** Fetches the contest's current terms. Rejects if they come from a referee with another key. */
  async refresh() {
    const url = new URL(`api/contests/${this.name}`, this.root);
    const listing = await requestJson(url, (body) => Boolean(body?.key && body.size)).catch(
      (error) => {
        if (isRefusal(error, "no_contest")) this.isDeleted = true;
        throw error;
      },
    );
    if (listing.key !== this.key) throw new Intercepted("one with another key is in its place");
    this.isDeleted = false;
    this.#applyListing(listing);
  }

  /**
   * Lets this browser see the contest even if it is private. Returns whether the token is good.
   * @param {string} token
   */
  present(token) {
    const url = new URL("api/entries", this.root).href;
    return ask("POST", url, { body: { token, attach: false } }).then(Boolean, () => false);
  }

  /** Whether someone else has signed in since the page was loaded, in another tab. */
  async hasOtherMember() {
    const account = await requestJson(new URL("api/me", this.root), (body) => body?.member).catch(
      () => null,
    );
    return account !== null && account.member !== this.memberId;
  }

  /** @param {Record<string, any>} listing */
  #applyListing(listing) {
    this.size = listing.size;
    this.rules = listing.rules;
    this.attempts = Number(listing.attempts) || null;
    this.target = Number(listing.count.match(/^race:(\d+)$/)?.[1]) || null;
    this.isOpenEntry = listing.open_entry;
    this.isForMembers = listing.members;
    this.isPrivate = listing.private;
    this.window = listing.window ?? null;
    this.opens = timeOf(listing.opens);
    this.closes = timeOf(listing.closes);
    this.reset = listing.reset ?? null;
    this.#clockOffset = (timeOf(listing.now) ?? Date.now()) - Date.now();
  }
}
