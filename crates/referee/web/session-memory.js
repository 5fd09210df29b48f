// What a browser keeps about one contest: its players' tokens and what they have seen, in
// localStorage; and what this tab was doing, in its history entry, which survives a reload even
// where storage is refused.

import { randomHex } from "./sha256.js";

/**
 * @typedef {import("./witness.js").Witness} Witness
 * @typedef {{token: string, name: string | null}} Player The name is null until the referee gives it.
 *
 * @typedef {object} Tab
 * @property {string} [token] The player whose seat this tab holds, or is waiting for.
 * @property {{token: string, receipt: import("./session-receipt.js").Receipt}} [result] On show.
 * @property {Record<string, unknown>} unstored What localStorage refused to take.
 */

export class Memory {
  #prefix;
  /** @type {Tab} */
  #tab;

  /** @param {{root: URL, key: string, name: string}} contest */
  constructor({ root, key, name }) {
    this.#prefix = `replay2048 ${root.pathname} ${key} ${name}`;
    this.#tab = history.state?.[this.#prefix] ?? { unstored: {} };
  }

  /** @returns {Readonly<Tab>} */
  get tab() {
    return this.#tab;
  }

  /** @param {Partial<Tab>} changes */
  setTab(changes) {
    Object.assign(this.#tab, changes);
    this.saveTab();
  }

  /** Call it on coming to another history entry, which has an older state or none. */
  saveTab() {
    try {
      history.replaceState({ [this.#prefix]: this.#tab }, "");
    } catch {
      // Some browsers ration this call. The next one stores these changes too.
    }
  }

  /** Whether the tokens would outlive this tab. */
  get isLasting() {
    return !("players" in this.#tab.unstored);
  }

  /** @returns {Player[]} The latest first. */
  players() {
    const players = this.#read("players");
    return Array.isArray(players) ? players.filter((it) => typeof it?.token === "string") : [];
  }

  /** @param {string | undefined} token */
  player(token) {
    return this.players().find((it) => it.token === token);
  }

  /**
   * A name has one token, so this drops any earlier invitation of the same player.
   * @param {Player} player
   */
  keepPlayer({ token, name }) {
    const others = this.players().filter((it) => it.token !== token && !(name && it.name === name));
    this.#write("players", [{ token, name }, ...others]);
  }

  /** @param {string} token */
  forgetPlayer(token) {
    const others = this.players().filter((it) => it.token !== token);
    this.#write("players", others.length > 0 ? others : null);
  }

  /** The same on each try at joining, so that a lost offer does not cost the name. */
  joinKey() {
    const key = this.#read("join key") ?? randomHex();
    this.#write("join key", key);
    return key;
  }

  forgetJoinKey() {
    this.#write("join key", null);
  }

  /**
   * The attempt that a player has under way, as far as this browser knows.
   * @param {string | null} name
   * @returns {Witness | null}
   */
  attempt(name) {
    const witness = name === null ? null : this.#read(`attempt ${name}`);
    return witness?.heading?.player === name ? witness : null;
  }

  /** @param {Witness} witness */
  keepAttempt(witness) {
    this.#write(`attempt ${witness.heading.player}`, witness);
  }

  /**
   * Leaves alone a later attempt that another tab has stored.
   * @param {Witness} witness
   */
  forgetAttempt({ heading: { player, commitment } }) {
    if (this.attempt(player)?.heading.commitment === commitment) {
      this.#write(`attempt ${player}`, null);
    }
  }

  /**
   * What a player saw of the attempts that the referee has lost, in whole or in part.
   * @param {string | null} name
   * @returns {Witness[]}
   */
  lostAttempts(name) {
    const witnesses = this.#read(`lost ${name}`);
    return Array.isArray(witnesses) ? witnesses.filter((it) => it?.heading?.player === name) : [];
  }

  /** @param {Witness} witness */
  keepLostAttempt(witness) {
    const { player, commitment } = witness.heading;
    const others = this.lostAttempts(player).filter((it) => it.heading.commitment !== commitment);
    this.#write(`lost ${player}`, [...others, witness]);
  }

  /** @param {string | null} name */
  forgetLostAttempts(name) {
    this.#write(`lost ${name}`, null);
  }

  /** @param {string} key */
  #read(key) {
    if (key in this.#tab.unstored) return this.#tab.unstored[key];
    try {
      return JSON.parse(localStorage.getItem(`${this.#prefix} ${key}`) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value Null removes it.
   */
  #write(key, value) {
    const { unstored } = this.#tab;
    try {
      if (value === null) localStorage.removeItem(`${this.#prefix} ${key}`);
      else localStorage.setItem(`${this.#prefix} ${key}`, JSON.stringify(value));
      if (!(key in unstored)) return;
      delete unstored[key];
    } catch {
      unstored[key] = value;
    }
    this.saveTab();
  }
}
