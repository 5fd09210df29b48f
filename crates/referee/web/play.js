// Playing a contest, from its own page or the front page. This joins the session to the views, and
// decides when to connect. A new connection replaces the player's last one, so a contest's page makes
// none for someone who is only looking. The front page connects and starts as soon as it is seen.

import { admit, ask, dropToken, messageOf, takeToken } from "./club-http.js";
import { byId, setText } from "./dom.js";
import { EntryView } from "./play-entry.js";
import { GameView } from "./play-game.js";
import { BackGuard, TapGuard } from "./play-guards.js";
import { directionOfKey, onPress, onSwipe } from "./play-input.js";
import { OutcomeView } from "./play-outcome.js";
import { forgetOwnEntry, nameless } from "./play-own.js";
import { showPrivateLink } from "./play-private-link.js";
import { drawResult } from "./play-result.js";
import { resigningInWords } from "./play-words.js";
import { ROOT } from "./root.js";
import { Contest } from "./session-contest.js";
import { ContestStorage, SIGNED_IN } from "./session-storage.js";
import { Session } from "./session.js";

const NO_COOKIES = "This browser refuses cookies, and the site needs one to keep your games.";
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
/** After this many starts have failed, the front page waits for a press of Start. */
const MAX_AUTO_STARTS = 3;

const contest = new Contest(ROOT, byId("play").dataset);
const storage = new ContestStorage(contest);
const gameView = new GameView(contest);
const entryView = new EntryView(contest, storage, {
  join,
  joinAndStart,
  takeName,
  playAsGuest,
  enter: (name) => connect({ token: null, name }),
  showPrivateLink: (player) => showPrivateLink(contest, player, () => forget(player)),
});
const outcomeView = new OutcomeView((name) => {
  contest.member = name;
  storage.savePlayer({ token: SIGNED_IN, name });
});
const tapGuard = new TapGuard(byId("game"));
const backGuard = new BackGuard(() => {
  if (screen !== "game" || !session) return false;
  session.notices = [{ kind: "back" }];
  draw();
  return true;
});
const resignDialog = byId("resign-dialog", HTMLDialogElement);

/** @type {Session | null} */
let session = null;
let connectedAt = 0;
/** The starts that the front page has asked for by itself, since one last worked. */
let autoStarts = 0;
/** Whether the player has asked for a start before the offer came. */
let wantsStart = false;
let phase = contest.phase();
/** @type {"entry" | "game" | "result"} */
let screen = "entry";

/** @param {{token: string | null, name: string | null}} player */
function connect(player) {
  session?.leave();
  storage.setTab({ result: undefined });
  connectedAt = Date.now();
  wantsStart = false;
  session = new Session(contest, storage, player, { changed, dealt });
  changed();
}

/** @param {string} token It is stored at once, since it may be nowhere else. */
function join(token) {
  const player = storage.player(token) ?? { token, name: null };
  storage.savePlayer(player);
  connect(player);
}

/** @param {string} token */
function joinAndStart(token) {
  join(token);
  wantsStart = true;
}

/** @param {string} player */
async function takeName(player) {
  if (nameless() === "guest") await ask("PATCH", new URL("api/me", ROOT), { body: { player } });
  else await admit(new URL("api/members", ROOT), { player });
  location.reload();
}

async function playAsGuest() {
  if (entryView.guestRequest && !entryView.guestRequest.failure) return;
  entryView.guestRequest = navigator.cookieEnabled ? {} : { failure: NO_COOKIES };
  draw();
  if (!navigator.cookieEnabled) return;
  try {
    const { member } = await admit(new URL("api/members", ROOT), {});
    Object.assign(contest, { member: "", memberId: member, takesGuests: false });
    entryView.guestRequest = null;
    joinAndStart(SIGNED_IN);
  } catch (error) {
    // Another tab has signed in meanwhile, or an answer was lost after its cookie was set.
    if (error instanceof Error && error.cause === "malformed") return location.reload();
    entryView.guestRequest = { failure: messageOf(error) };
    draw();
  }
}

/** Accepts an offer on the front page, or one that was asked for, and returns whether it did. */
function startByItself() {
  if (session?.stage !== "offered") return false;
  const mayStart = contest.isFront ? autoStarts < MAX_AUTO_STARTS : wantsStart;
  wantsStart = false;
  if (!mayStart || document.hidden) return false;
  autoStarts += 1;
  session.start();
  return true;
}

/** Starts a game on the front page, or carries on with the one that is under way. */
function playAtOnce() {
  if (!contest.isFront || document.hidden || storage.tab.result) return;
  if (session) return void startByItself();
  const players = storage.players();
  const player =
    players.find(({ name }) => storage.attempt(name)) ??
    players.find(({ token }) => token === SIGNED_IN) ??
    players[0];
  if (player) join(player.token);
  else if (!entryView.guestRequest) void playAsGuest();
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
  dropToken();
  draw();
}

/** @param {import("./seen-game.js").Turn} turn */
function dealt(turn) {
  if (session?.seenAttempt?.seen) gameView.dealt(turn, session.seenAttempt.seen);
}

const isEarly = () => session?.refusal?.kind === "not_open";

function changed() {
  if (session?.stage === "playing") autoStarts = 0;
  if (startByItself()) return;
  if (session?.receipt && session.token) {
    // On the front page, resigning is how one asks for a new game.
    const isRestart = contest.isFront && session.isResigning;
    if (isRestart && session.receipt.checked && !session.receipt.lostBy) return join(session.token);
    storage.setTab({ result: { token: session.token, receipt: session.receipt } });
    session = null;
    document.dispatchEvent(new Event("standings-changed"));
  }
  const keepsToken = session?.stage !== "ended" || isEarly();
  const token = keepsToken ? (session?.token ?? undefined) : undefined;
  if (token !== storage.tab.token) storage.setTab({ token });
  // The page is out of date, as when a guest has signed in and then come Back to it.
  if (session?.refusal?.kind === "other_member") location.reload();
  draw();
}

function draw() {
  const receipt = storage.tab.result?.receipt;
  const hasBoard = session?.seenAttempt?.seen && session.began > 0 && session.stage !== "ended";
  const before = screen;
  screen = receipt ? "result" : hasBoard ? "game" : "entry";

  document.body.toggleAttribute("data-playing", screen !== "entry" && !contest.isFront);
  byId("play").dataset.screen = screen;
  byId("entry").hidden = screen !== "entry";
  byId("game").hidden = screen === "entry" && !contest.isFront;
  if (screen !== "game") byId("resign", HTMLButtonElement).disabled = true;
  byId("game-controls").hidden = screen !== "game";
  byId("result").hidden = screen !== "result";

  if (receipt) {
    gameView.drawEnded(receipt);
    drawResult(contest, receipt);
  } else if (session && hasBoard) gameView.draw(session);
  else entryView.draw(session);
  outcomeView.show(receipt);
  markOwnRow();

  if (screen === before) return;
  if (screen === "game") forgetOwnEntry();
  if (screen === "result") tapGuard.resultShown();
  for (const dialog of byId("play").querySelectorAll("dialog")) dialog.close();
  // The front page's game comes and goes by itself, while its reader may be further down.
  if (contest.isFront && screen !== "result" && before !== "result") return;
  if (screen === "game" && !contest.isFront) backGuard.arm();
  byId(screen === "game" ? "game-area" : screen).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (screen === "entry") document.dispatchEvent(new Event("standings-changed"));
}

/** The server knows who is signed in, but not whose token this browser holds. `live.js` tells it. */
function markOwnRow() {
  const [first] = storage.players();
  const { token, name } = session?.name ? session : (first ?? {});
  const you = (token !== SIGNED_IN && name) || "";
  if (you === (document.body.dataset.you ?? "")) return;
  document.body.dataset.you = you;
  document.dispatchEvent(new Event("standings-changed"));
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

/** Takes an invitation's token from the address, unless that names a part of the page. */
const takeInvitation = () =>
  contest.isFront || document.getElementById(location.hash.slice(1)) ? undefined : takeToken();

/** @param {boolean} isReload */
function openPage(isReload) {
  const { token } = storage.tab;
  const name = storage.player(token)?.name ?? null;
  const isBack = !contest.isFront && (isReload || storage.attempt(name));
  const wanted = takeInvitation() ?? (isBack ? token : undefined);
  storage.saveTab();
  // A chat app's browser keeps the token in the address, where a reload finds it again.
  if (wanted && wanted !== storage.tab.result?.token) join(wanted);
  else changed();
  if (contest.isFront) playAtOnce();
  else refreshTerms();
}

/** @param {number} direction */
function move(direction) {
  if (screen === "game") backGuard.arm();
  session?.play(direction);
}

onSwipe(byId("game"), move);
onPress(byId("pad"), move);
addEventListener("keydown", (event) => {
  const direction = screen === "game" && !resignDialog.open ? directionOfKey(event) : undefined;
  if (direction === undefined) return;
  event.preventDefault();
  // A key that is held down must not pile up moves behind a slow connection.
  if (!event.repeat || session?.moves.isEmpty) move(direction);
});

for (const id of ["leave", "result-leave"]) {
  document.getElementById(id)?.addEventListener("click", leave);
}
resignDialog.addEventListener("close", () => screen === "game" && byId("game-area").focus());
byId("resign").addEventListener("click", () => {
  setText(byId("resign-text"), resigningInWords(contest));
  resignDialog.showModal();
});
byId("resign-confirm").addEventListener("click", () => session?.resign());
byId("next").addEventListener("click", () => {
  const { result } = storage.tab;
  // What was seen would only contradict the referee again.
  if (result?.receipt.mismatch) storage.forgetAttempt(result.receipt.witness);
  if (result) join(result.token);
});

function updateVisibility() {
  session?.setVisible(!document.hidden);
  playAtOnce();
}
document.addEventListener("live-updated", () => screen === "entry" && draw());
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

byId("unloaded").remove();
const [navigation] = performance.getEntriesByType("navigation");
openPage(navigation instanceof PerformanceNavigationTiming && navigation.type === "reload");
setInterval(tick, TICK);
setInterval(() => screen !== "game" && !contest.isFront && refreshTerms(), REFRESH_INTERVAL);
setInterval(
  () => screen === "game" && !contest.isFront && refreshTerms(),
  REFRESH_INTERVAL_IN_GAME,
);
