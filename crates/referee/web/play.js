// Playing a contest from its page. This joins the session to the views, and decides when to
// connect. A new connection replaces the player's last one, so none is made for someone who is only
// looking.

import { tokenInAddress } from "./club-http.js";
import { byId, setText } from "./dom.js";
import { EntryView } from "./play-entry.js";
import { GameView } from "./play-game.js";
import { directionOfKey, onPress, onSwipe } from "./play-input.js";
import { showPrivateLink } from "./play-private-link.js";
import { drawResult } from "./play-result.js";
import { resigningInWords } from "./play-words.js";
import { Contest } from "./session-contest.js";
import { ContestStorage } from "./session-storage.js";
import { Session } from "./session.js";

const TICK = 200;
/**
 * Milliseconds between refreshes of the terms, which can change: outside a game, and during one.
 */
const REFRESH_INTERVAL = 10_000;
const REFRESH_INTERVAL_IN_GAME = 30_000;
/**
 * Milliseconds between tries to join, while our clock says that the contest is open but the referee
 * disagrees.
 */
const JOIN_RETRY_INTERVAL = 500;
/**
 * A page that notices the opening more than this many milliseconds late does not join by itself.
 */
const MAX_AUTO_JOIN_DELAY = 30_000;

const contest = new Contest(new URL("../", location.href), byId("play").dataset);
const storage = new ContestStorage(contest);
const gameView = new GameView(contest);
const entryView = new EntryView(contest, storage, {
  join,
  enter: (name) => connect({ token: null, name }),
  showPrivateLink: (player) => showPrivateLink(contest, player, () => forget(player)),
});
const resignDialog = byId("resign-dialog", HTMLDialogElement);

/** @type {Session | null} */
let session = null;
let connectedAt = 0;
let phase = contest.phase();
/** @type {"entry" | "game" | "result"} */
let screen = "entry";

/** @param {{token: string | null, name: string | null}} player */
function connect(player) {
  session?.leave();
  storage.setTab({ result: undefined });
  connectedAt = Date.now();
  session = new Session(contest, storage, player, { changed, dealt });
  changed();
}

/** @param {string} token It is stored at once, since it may be nowhere else. */
function join(token) {
  const player = storage.player(token) ?? { token, name: null };
  storage.savePlayer(player);
  connect(player);
}

function leave() {
  session?.leave();
  session = null;
  storage.setTab({ result: undefined });
  changed();
}

/** @param {import("./session-storage.js").Player} player */
function forget({ token, name }) {
  leave();
  const attempt = storage.attempt(name);
  if (attempt) storage.forgetAttempt(attempt);
  storage.forgetLostAttempts(name);
  storage.forgetPlayer(token);
  draw();
}

/** @param {import("./seen-game.js").Turn} turn */
function dealt(turn) {
  if (session?.seenAttempt?.seen) gameView.dealt(turn, session.seenAttempt.seen);
}

const isEarly = () => session?.refusal?.kind === "not_open";

function changed() {
  if (session?.receipt && session.token) {
    storage.setTab({ result: { token: session.token, receipt: session.receipt } });
    session = null;
    document.dispatchEvent(new Event("standings-changed"));
  }
  const keepsToken = session?.stage !== "ended" || isEarly();
  const token = keepsToken ? (session?.token ?? undefined) : undefined;
  if (token !== storage.tab.token) storage.setTab({ token });
  draw();
}

function draw() {
  const receipt = storage.tab.result?.receipt;
  const hasBoard = session?.seenAttempt?.seen && session.began > 0 && session.stage !== "ended";
  const before = screen;
  screen = receipt ? "result" : hasBoard ? "game" : "entry";

  document.body.toggleAttribute("data-playing", screen !== "entry");
  byId("play").dataset.screen = screen;
  byId("entry").hidden = screen !== "entry";
  byId("game").hidden = screen === "entry";
  byId("game-controls").hidden = screen !== "game";
  byId("result").hidden = screen !== "result";

  if (receipt) {
    gameView.drawEnded(receipt);
    drawResult(contest, receipt);
  } else if (session && hasBoard) gameView.draw(session);
  else entryView.draw(session);

  if (screen === before) return;
  for (const dialog of byId("play").querySelectorAll("dialog")) dialog.close();
  byId(screen === "game" ? "game-area" : screen).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (screen === "entry") document.dispatchEvent(new Event("standings-changed"));
}

function tick() {
  if (
    isEarly() &&
    contest.phase() !== "not_open" &&
    Date.now() - connectedAt > JOIN_RETRY_INTERVAL
  ) {
    const isLate = contest.now() - (contest.opens ?? 0) > MAX_AUTO_JOIN_DELAY;
    if (session?.token && !isLate) join(session.token);
    else leave();
  }
  if (phase !== contest.phase()) {
    phase = contest.phase();
    draw();
  }
  if (screen === "game" && session) gameView.tick(session);
}

/** A failure is harmless, since the session refreshes the terms itself before it relies on them. */
async function refreshTerms() {
  if (document.hidden) return;
  const refusedSession =
    session?.stage === "ended" && session.refusal?.kind === "closed" && session;
  try {
    await contest.refresh();
  } catch {
    return;
  }
  const isReopened = refusedSession === session && contest.phase() !== "closed";
  if (isReopened) leave();
}

/** Takes a token out of the address, so that sharing the address does not share the token. */
function takeInvitation() {
  const fragment = location.hash.slice(1);
  if (!fragment || document.getElementById(fragment)) return undefined;
  const token = tokenInAddress();
  history.replaceState(null, "", location.pathname + location.search);
  return token;
}

/** @param {boolean} isReload */
function openPage(isReload) {
  const { token } = storage.tab;
  const name = storage.player(token)?.name ?? null;
  const wanted = takeInvitation() ?? (isReload || storage.attempt(name) ? token : undefined);
  storage.saveTab();
  if (wanted) join(wanted);
  else changed();
  refreshTerms();
}

/** @param {number} direction */
const move = (direction) => session?.play(direction);
onSwipe(byId("game"), move);
onPress(byId("pad"), move);
addEventListener("keydown", (event) => {
  const direction = screen === "game" && !resignDialog.open ? directionOfKey(event) : undefined;
  if (direction === undefined) return;
  event.preventDefault();
  // A key that is held down must not pile up moves behind a slow connection.
  if (!event.repeat || session?.moves.isEmpty) move(direction);
});

for (const id of ["leave", "result-leave"]) byId(id).addEventListener("click", leave);
resignDialog.addEventListener("close", () => screen === "game" && byId("game-area").focus());
byId("resign").addEventListener("click", () => {
  setText(byId("resign-text"), resigningInWords(contest));
  resignDialog.showModal();
});
byId("resign-confirm").addEventListener("click", () => session?.resign());
byId("next").addEventListener("click", () => {
  if (storage.tab.result) join(storage.tab.result.token);
});

const updateVisibility = () => session?.setVisible(!document.hidden);
document.addEventListener("visibilitychange", updateVisibility);
addEventListener("online", updateVisibility);
addEventListener("popstate", () => storage.saveTab());
addEventListener("hashchange", () => {
  const token = takeInvitation();
  storage.saveTab();
  if (token) join(token);
});
addEventListener("pagehide", () => {
  session?.leave();
  session = null;
});
addEventListener("pageshow", ({ persisted }) => persisted && openPage(false));

const [navigation] = performance.getEntriesByType("navigation");
openPage(navigation instanceof PerformanceNavigationTiming && navigation.type === "reload");
setInterval(tick, TICK);
setInterval(() => screen !== "game" && refreshTerms(), REFRESH_INTERVAL);
setInterval(() => screen === "game" && refreshTerms(), REFRESH_INTERVAL_IN_GAME);
