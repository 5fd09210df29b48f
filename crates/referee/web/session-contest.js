// A contest's terms, and the referee's clock, by which it opens and closes.

/** @param {string | null | undefined} moment */
const timeOf = (moment) => (moment ? Date.parse(moment) : null);

export class Contest {
  /** How far the referee's clock is ahead of ours. */
  #skew = 0;

  /**
   * @param {URL} root The referee's address.
   * @param {Record<string, string | undefined>} terms
   */
  constructor(root, terms) {
    this.root = root;
    this.name = terms.name ?? "";
    this.key = terms.key ?? "";
    this.size = terms.size ?? "";
    this.rules = terms.rules ?? "";
    this.attempts = Number(terms.attempts) || null;
    /** The tile that ends a race. */
    this.target = Number(terms.count?.match(/^race:(\d+)$/)?.[1]) || null;
    this.isOpenEntry = terms.openEntry === "true";
    this.opens = timeOf(terms.opens);
    this.closes = timeOf(terms.closes);
    this.#setClock(terms.now);
  }

  now() {
    return Date.now() + this.#skew;
  }

  phase() {
    if (this.closes !== null && this.closes <= this.now()) return "closed";
    return this.opens !== null && this.now() < this.opens ? "not_open" : "open";
  }

  /** Asks again, since a page may come from a cache, and a contest may be closed early. */
  async refresh() {
    try {
      const url = new URL(`api/contests/${this.name}`, this.root);
      const response = await fetch(url, { cache: "no-store" });
      if (!response.ok) return;
      const listing = await response.json();
      this.closes = timeOf(listing.closes);
      this.#setClock(listing.now);
    } catch {
      // What is known will do: the referee has the last word on each request.
    }
  }

  /** @param {string | undefined} now */
  #setClock(now) {
    this.#skew = (timeOf(now) ?? Date.now()) - Date.now();
  }
}
