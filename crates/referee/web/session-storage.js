// What a browser stores about one contest. Its players' tokens and the attempts that they have seen
// are in localStorage. What this tab was doing is in its history entry, which survives a reload
// even where localStorage is blocked. Stored keys and field names must never change.

import { randomHex } from "./sha256.js";

/**
 * @typedef {import("./seen-attempt.js").SeenAttempt} SeenAttempt
 * @typedef {{token: string, name: string | null}} Player The name is null until the referee gives it.
 *
 * @typedef {object} Tab
 * @property {string} [token] The player whom this tab is connected as, or is waiting to connect as.
 * @property {{token: string, receipt: import("./session-receipt.js").Receipt}} [result] The result
 *   on the screen.
 * @property {Record<string, unknown>} unstored The values that localStorage refused to store.
 */

/** What stands for the token of whoever is signed in. Their real one is in a cookie. */
export const SIGNED_IN = "signed in";

/** @param {{root: URL, key: string}} referee */
const prefixOf = ({ root, key }) => `replay2048 ${root.pathname} ${key} `;

/**
 * The names of a referee's contests for which this browser holds a token.
 * @param {{root: URL, key: string}} referee
 */
export function storedContests(referee) {
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(referee)));
    return ours.flatMap(
      (key) => key.slice(prefixOf(referee).length).match(/^\S+(?= players$)/) ?? [],
    );
  } catch {
    return [];
  }
}

/**
 * Forgets the games that this browser has seen a player play, in every contest of a referee.
 * @param {{root: URL, key: string}} referee
 * @param {string} name
 */
export function forgetGames(referee, name) {
  const prefix = prefixOf(referee);
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
      const player = key.slice(prefix.length).match(/^\S+ (?:attempt|lost) (.*)$/)?.[1];
      if (player === name) localStorage.removeItem(key);
    }
  } catch {
    // A browser that has no storage has nothing to forget.
  }
}

export class ContestStorage {
  #prefix;
  /** @type {string | null} The name of whoever is signed in, if they may enter. */
  #member;
  /** @type {Tab} */
  #tab;

  /** @param {{root: URL, key: string, name: string, member?: string}} contest */
  constructor(contest) {
    this.#prefix = prefixOf(contest) + contest.name;
    this.#member = contest.member ?? null;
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

  /** Call this after moving to another history entry, which has an older state or none. */
  saveTab() {
    try {
      // The contest's page has opened, so its gate may present a token again.
      history.replaceState({ ...history.state, presented: null, [this.#prefix]: this.#tab }, "");
    } catch {
      // Some browsers rate-limit this call. The next call stores these changes too.
    }
  }

  /** Whether the tokens would outlive this tab. */
  get isPersistent() {
    return !("players" in this.#tab.unstored);
  }

  /** @returns {Player[]} The most recently saved comes first, and whoever is signed in last. */
  players() {
    const [stored, name] = [this.#storedPlayers(), this.#member];
    const isListed = name === null || stored.some((player) => player.name === name);
    return isListed ? stored : [...stored, { token: SIGNED_IN, name }];
  }

  /** @returns {Player[]} */
  #storedPlayers() {
    const players = this.#read("players");
    return Array.isArray(players)
      ? players.filter((player) => typeof player?.token === "string")
      : [];
  }

  /** @param {string | undefined} token */
  player(token) {
    return this.players().find((player) => player.token === token);
  }

  /**
   * Saves a player. A name has only one token, so this drops the player's earlier invitation.
   * @param {Player} player
   */
  savePlayer({ token, name }) {
    if (token === SIGNED_IN) return void (this.#member = name ?? this.#member);
    const others = this.#storedPlayers().filter(
      (other) => other.token !== token && !(name && other.name === name),
    );
    this.#write("players", [{ token, name }, ...others]);
  }

  /** @param {string} token */
  forgetPlayer(token) {
    if (token === SIGNED_IN) return void (this.#member = null);
    const others = this.#storedPlayers().filter((other) => other.token !== token);
    this.#write("players", others.length > 0 ? others : null);
  }

  /**
   * Returns the same key on each try at joining, so that a player whose offer was lost on the way
   * can still have the name.
   */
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
   * @returns {SeenAttempt | null}
   */
  attempt(name) {
    const seenAttempt = name === null ? null : this.#read(`attempt ${name}`);
    return seenAttempt?.heading?.player === name ? seenAttempt : null;
  }

  /** @param {SeenAttempt} seenAttempt */
  saveAttempt(seenAttempt) {
    this.#write(`attempt ${seenAttempt.heading.player}`, seenAttempt);
  }

  /**
   * Forgets this attempt, but not a later one that another tab has stored.
   * @param {SeenAttempt} seenAttempt
   */
  forgetAttempt({ heading: { player, commitment } }) {
    if (this.attempt(player)?.heading.commitment === commitment) {
      this.#write(`attempt ${player}`, null);
    }
  }

  /**
   * What a player saw of the attempts that the referee has lost, in whole or in part.
   * @param {string | null} name
   * @returns {SeenAttempt[]}
   */
  lostAttempts(name) {
    const seenAttempts = this.#read(`lost ${name}`);
    return Array.isArray(seenAttempts)
      ? seenAttempts.filter((lost) => lost?.heading?.player === name)
      : [];
  }

  /** @param {SeenAttempt} seenAttempt */
  saveLostAttempt(seenAttempt) {
    const { player, commitment } = seenAttempt.heading;
    const others = this.lostAttempts(player).filter(
      (lost) => lost.heading.commitment !== commitment,
    );
    this.#write(`lost ${player}`, [...others, seenAttempt]);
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
