// The entry panel on a contest's page. It offers the ways to play, or says why there are none.

import { messageOf } from "./club-http.js";
import { byId, make, setText } from "./dom.js";
import { nameless, ownEntry } from "./play-own.js";
import { saveMoves } from "./play-saving.js";
import { attemptOf, interruptionInWords, noticesInWords } from "./play-words.js";
import { SIGNED_IN } from "./session-storage.js";
import { localTime, sentence } from "./text.js";
import { timeLeft } from "./times.js";

/**
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./session-storage.js").Player} Player
 * @typedef {{label: string, act: () => void, id?: string, isMinor?: boolean}} Action
 * @typedef {{title: string, text?: string, actions?: Action[], asksName?: Naming}} Panel
 * @typedef {"contest" | "club"} Naming What a name is asked for: this contest alone, or the whole club.
 *
 * @typedef {object} Commands
 * @property {(token: string) => void} join
 * @property {(token: string) => void} joinAndStart
 * @property {(name: string) => void} enter Joins as a new player.
 * @property {(name: string) => Promise<void>} takeName Becomes a member.
 * @property {() => void} playAsGuest
 * @property {(player: Player) => void} showPrivateLink
 */

const DEALING = "Dealing…";
const ADVICE =
  "Starting uses an attempt. There is no undo or pause, and its clock runs on if you leave.";

/** @type {Record<string, [title: string, text?: string]>} */
const REFUSALS = {
  bad_token: [
    "This invitation does not work",
    "Its link is cut short, is for another contest, has been replaced or withdrawn, or was lost " +
      "when a backup was restored. Ask the organiser for a new link.",
  ],
  closed: ["This contest has closed", "Attempts that were under way were ended as they stood."],
  no_attempts: ["No attempts left"],
  no_contest: [
    "There is no such contest",
    "The organiser may have deleted it. If it is private, you may need a new link.",
  ],
  replaced: ["Playing elsewhere", "Another tab, device or terminal has taken over."],
};

/** @param {Player} player */
const isGuest = ({ token }) => token === SIGNED_IN && nameless() === "guest";

export class EntryView {
  /** @type {{failure?: string} | null} Set from the first try at becoming a guest until one works. */
  guestRequest = null;
  #contest;
  #storage;
  #commands;
  #name = byId("join-name", HTMLInputElement);
  #wantsAnotherName = false;
  /** @type {Naming | undefined} */
  #naming;
  /** Why the club refused the last name. */
  #nameFailure = "";
  /** @type {Action[]} */
  #actions = [];

  /**
   * @param {import("./session-contest.js").Contest} contest
   * @param {import("./session-storage.js").ContestStorage} storage
   * @param {Commands} commands
   */
  constructor(contest, storage, commands) {
    this.#contest = contest;
    this.#storage = storage;
    this.#commands = commands;
    byId("join", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#naming === "contest") return commands.enter(this.#name.value);
      commands.takeName(this.#name.value).catch((error) => {
        this.#nameFailure = messageOf(error);
        this.draw(null);
      });
    });
  }

  /** @param {Session | null} session */
  draw(session) {
    const { title, text = "", actions = [], asksName } = this.#panel(session);
    this.#naming = asksName;
    const isJoining = Boolean(session && !session.token && session.stage !== "ended");
    setText(byId("join-submit"), asksName === "club" ? "Save" : isJoining ? "Joining…" : "Play");
    const wasAsking = byId("join").contains(document.activeElement);
    setText(byId("entry-title"), title);
    setText(byId("entry-text"), text);
    byId("join").hidden = !asksName;
    byId("entry-unstored").hidden = this.#storage.isPersistent;

    const refusal = session?.token ? undefined : session?.refusal;
    const failure = refusal ? sentence(refusal.message) : this.#nameFailure;
    setText(byId("join-refusal"), failure);
    this.#name.setAttribute("aria-invalid", String(Boolean(failure)));
    const hasFailed = this.guestRequest?.failure || session?.refusal?.kind === "bad_token";
    const isStuck = this.#contest.isFront && hasFailed;
    const practice = isStuck
      ? [{ ...this.#link("Practise instead", "practice"), isMinor: true }]
      : [];
    const all = [...actions, ...practice, ...this.#lostAttempts(session)];
    this.#drawActions(all, wasAsking && !asksName);
    if (session?.token) this.#wantsAnotherName = false;
  }

  /**
   * @param {Session | null} session
   * @returns {Panel}
   */
  #panel(session) {
    if (!session?.token) {
      const cause = session?.interruption && interruptionInWords(session.interruption);
      const panel = this.#welcomePanel();
      return { ...panel, text: cause ?? panel.text };
    }
    const player = { token: session.token, name: session.name };
    if (session.refusal && session.stage === "ended") return this.#refused(session.refusal, player);
    if (session.interruption) {
      return { title: "Connecting…", text: interruptionInWords(session.interruption) };
    }
    if (session.stage === "checking") return { title: "Checking your last game…" };
    if (this.#contest.isFront && session.stage !== "offered") return { title: DEALING };
    if (session.stage === "connecting" || !session.offer) return { title: "Connecting…" };
    // The referee makes an offer even to someone who has been disqualified.
    const { obstacle, disqualified } = ownEntry(player) ?? {};
    if (obstacle && disqualified !== undefined) return { title: obstacle };

    const attempt = attemptOf(session.offer);
    const label = session.stage === "starting" ? "Starting…" : `Start ${attempt}`;
    return {
      title: `Ready, \u2068${session.name}\u2069?`,
      text: `${noticesInWords(session.notices)} ${this.#advice(session.offer.window_closes)}`.trim(),
      actions: [{ id: "start", label, act: () => session.start() }, this.#privateLink(player)],
    };
  }

  /** @param {string} [closes] When the player's window closes, if it is open. */
  #advice(closes) {
    const seconds = this.#contest.window;
    if (closes) return `${ADVICE} Your window closes on ${localTime(closes)}.`;
    return seconds
      ? `${ADVICE} You then have ${timeLeft(seconds * 1000)} for all your attempts.`
      : ADVICE;
  }

  /**
   * @param {import("./session-connection.js").Refusal} refusal
   * @param {Player} player
   * @returns {Panel}
   */
  #refused({ kind, message }, player) {
    const join = () => this.#commands.join(player.token);
    const [title, text = sentence(message)] = REFUSALS[kind] ?? ["You cannot play just now"];
    switch (kind) {
      case "not_open":
        return {
          title: "Not open yet",
          text: "Your invitation is good. Stay on this page, and you will be let in.",
        };
      case "replaced":
        return { title, text, actions: [{ id: "play-here", label: "Play here", act: join }] };
      case "bad_token":
        if (player.token === SIGNED_IN) {
          const afresh = { label: "Start afresh", isMinor: true, act: () => location.reload() };
          return {
            title: "This device is not signed in",
            text: "It has been signed out, or its browser refuses the site's cookie.",
            actions: [this.#link("Sign in", "me"), afresh],
          };
        }
        return { ...this.#welcomePanel(), title, text };
      case "closed":
      case "no_contest":
        return { title, text };
      case "no_attempts": {
        const others = this.#storage.players().filter(({ token }) => token !== player.token);
        // The organiser may yet void an attempt, or allow more.
        const again = { label: "Check again", isMinor: true, act: join };
        return this.#withResult(player, {
          title,
          text,
          actions: [...this.#playActions(others), again],
        });
      }
      default:
        return { title, text, actions: [{ label: "Try again", act: join }] };
    }
  }

  /**
   * The panel to show before any player is connected.
   * @returns {Panel}
   */
  #welcomePanel() {
    const players = this.#storage.players();
    const { isOpenEntry } = this.#contest;
    const byInvitation =
      "To play, open the link that the organiser sent you. If you opened it in a chat app, " +
      "copy the link there, and paste it into this browser.";
    const signIn = this.#contest.isForMembers ? [this.#link("Sign in", "me")] : [];
    if (this.#contest.phase() === "closed") {
      const unsettled = players.filter(({ name }) => this.#storage.attempt(name));
      const panel = { title: REFUSALS.closed[0], actions: this.#playActions(unsettled) };
      const isSettled = players.length > 0 && unsettled.length === 0;
      return isSettled ? this.#withResult(players[0], panel) : panel;
    }
    if (players.length === 0 && !isOpenEntry && this.#contest.isForMembers && nameless()) {
      return {
        title: "For members only",
        text: "Anyone may join this club. Take a name, and you are a member.",
        asksName: "club",
        actions: signIn.map((action) => ({ ...action, isMinor: true })),
      };
    }
    if (this.#contest.phase() === "not_open") {
      const isIn = isOpenEntry || players.length > 0;
      return { title: "Not open yet", text: isIn ? "You can play here once it is." : byInvitation };
    }
    if (players.length === 0 && this.#contest.takesGuests) return this.#guestPanel();
    if (players.length === 0) {
      if (isOpenEntry)
        return {
          title: "Join in",
          text: "Anyone may play. Pick a name for the standings.",
          asksName: "contest",
          actions: signIn.map((action) => ({
            ...action,
            label: "Sign in, or join the club",
            isMinor: true,
          })),
        };
      const title = signIn.length > 0 ? "For members only" : "By invitation only";
      return { title, text: byInvitation, actions: signIn };
    }

    const able = players.filter((it) => !ownEntry(it)?.obstacle || this.#storage.attempt(it.name));
    if (able.length === 0) {
      return this.#withResult(players[0], { title: ownEntry(players[0])?.obstacle ?? "" });
    }
    const states = able.map((player) => this.#attemptState(player));
    if (able.length === 1 && isGuest(able[0]) && states[0] === "none" && !this.#contest.window) {
      const act = () => this.#commands.joinAndStart(SIGNED_IN);
      return { title: "Take part", text: ADVICE, actions: [{ label: "Play now", act }] };
    }
    const actions = [...this.#playActions(able), this.#privateLink(able[0])];
    const asksName = this.#wantsAnotherName ? "contest" : undefined;
    if (isOpenEntry && !asksName && !this.#contest.member) {
      actions.push({ label: "Use another name", isMinor: true, act: () => this.#askName() });
    }
    const text = states.includes("under_way")
      ? "An attempt is under way, and its clock runs on."
      : "";
    const title = states.every((state) => state === "none") ? "Take part" : "Welcome back";
    return { title, text, actions, asksName };
  }

  /**
   * What has become of a player's last attempt. It has `ended` if that happened out of this browser's
   * sight, so that its result is still to be checked here.
   * @param {Player} player
   */
  #attemptState(player) {
    const [own, stored] = [ownEntry(player), this.#storage.attempt(player.name)];
    if (this.#contest.phase() === "closed") return stored ? "ended" : "none";
    if (own ? own.underWay !== undefined : stored) return "under_way";
    return stored?.seen ? "ended" : "none";
  }

  /**
   * Adds a player's result to a panel that says why they can play no more.
   * @param {Player} player
   * @param {Panel} panel
   * @returns {Panel}
   */
  #withResult(player, { title, text = "", actions = [] }) {
    const { result, game } = ownEntry(player) ?? {};
    if (!result || !game) return { title, text, actions };
    const asksName = isGuest(player) && this.#contest.phase() === "open" ? "club" : undefined;
    const prompt = asksName ? "Take a name to keep your games, and to be in the standings." : "";
    const which = this.#contest.attempts === 1 ? "game" : "best game";
    return {
      title: `Your result: ${result}`,
      text: `${text || sentence(title)} ${prompt}`.trim(),
      actions: [this.#link(`Review your ${which}`, game), ...actions],
      asksName,
    };
  }

  /** @returns {Panel} */
  #guestPanel() {
    const failure = this.guestRequest?.failure;
    if (!failure && this.#contest.isFront) return { title: DEALING };
    const label = failure ? "Try again" : this.guestRequest ? "Joining…" : "Play now";
    return {
      title: failure ? "You cannot play just now" : "Join in",
      text: failure ?? `Anyone may play, and take a name afterwards. ${this.#advice()}`,
      actions: [
        { id: "guest", label, act: this.#commands.playAsGuest },
        { ...this.#link("Sign in", "me"), isMinor: true },
      ],
    };
  }

  #askName() {
    this.#wantsAnotherName = true;
    this.draw(null);
    this.#name.select();
  }

  /**
   * @param {Player[]} players
   * @returns {Action[]}
   */
  #playActions(players) {
    return players.map((player, index) => {
      const labels = {
        none: `Play as ${player.name}`,
        under_way: `Continue as ${player.name}`,
        ended: `See how ${player.name}'s attempt ended`,
      };
      const invitation = players.length > 1 ? `invitation ${index + 1}` : "your invitation";
      const label = player.name ? labels[this.#attemptState(player)] : `Play with ${invitation}`;
      return { label, act: () => this.#commands.join(player.token) };
    });
  }

  /**
   * @param {Player} player
   * @returns {Action}
   */
  #privateLink(player) {
    const label = "Play elsewhere…";
    if (player.token === SIGNED_IN) return { ...this.#link(label, "me"), isMinor: true };
    const act = () => this.#commands.showPrivateLink(player);
    return { id: "elsewhere", label, isMinor: true, act };
  }

  /**
   * @param {string} label
   * @param {string} path From the front page.
   * @returns {Action}
   */
  #link(label, path) {
    return { label, act: () => location.assign(new URL(path, this.#contest.root)) };
  }

  /**
   * @param {Session | null} session
   * @returns {Action[]}
   */
  #lostAttempts(session) {
    const name = session?.name ?? this.#storage.players()[0]?.name ?? null;
    return this.#storage.lostAttempts(name).map((seenAttempt) => ({
      label: `Save lost attempt ${seenAttempt.heading.attempt}`,
      isMinor: true,
      act: () => saveMoves(seenAttempt),
    }));
  }

  /**
   * Keeps the buttons if their labels are unchanged, so that a redraw loses no focus or click.
   * @param {Action[]} actions
   * @param {boolean} takesFocus
   */
  #drawActions(actions, takesFocus) {
    const labels = (/** @type {Action[]} */ all) => all.map(({ label }) => label).join("\n");
    const isSame = labels(actions) === labels(this.#actions);
    this.#actions = actions;
    if (isSame) return;
    const row = byId("entry-actions");
    const hadFocus = row.contains(document.activeElement);
    const buttons = actions.map(({ label, id, isMinor }, index) => {
      const look = isMinor ? "minor" : index === 0 ? "primary" : "";
      const button = make("button", { class: look, ...(id && { id }) }, label);
      // The second half of a double click was meant for the button that stood here before.
      button.addEventListener("click", ({ detail }) => detail > 1 || this.#actions[index].act());
      return button;
    });
    row.replaceChildren(...buttons);
    // The focus must not go to a button, where a key that is still down could start an attempt.
    if (takesFocus || hadFocus) byId("entry").focus({ preventScroll: true });
  }
}
