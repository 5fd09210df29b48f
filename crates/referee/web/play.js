// Playing a contest from its page. This joins the session to the views, and decides when to connect:
// a connection takes over from the player's last one, so none is made for someone who only looks.

import { byId, setText } from "./dom.js";
import { EntryView } from "./play-entry.js";
import { GameView } from "./play-game.js";
import { directionOfKey, onPress, onSwipe } from "./play-input.js";
import { showPrivateLink } from "./play-private.js";
import { drawResult } from "./play-result.js";
import { resigningInWords } from "./play-words.js";
import { Contest } from "./session-contest.js";
import { Memory } from "./session-memory.js";
import { Session } from "./session.js";

const TICK = 200;
/** Milliseconds between looks at the terms, which can change: outside a game, and in one. */
const REFRESH_TIME = 10_000;
const REFRESH_TIME_IN_GAME = 30_000;
/** Milliseconds between tries, while our clock says that the contest is open and the referee not. */
const KNOCKING_TIME = 500;
/** A page that slept through the opening by more than this waits to be asked. */
const LATEST_ENTRY = 30_000;

const contest = new Contest(new URL("../", location.href), byId("play").dataset);
const memory = new Memory(contest);
const gameView = new GameView(contest);
const entryView = new EntryView(contest, memory, {
  join,
  enter: (name) => connect({ token: null, name }),
  showPrivateLink: (player) => showPrivateLink(contest, player, () => forget(player)),
});
const resignDialog = byId("resign-dialog", HTMLDialogElement);

/** @type {Session | null} */
let session = null;
let joined = 0;
let phase = contest.phase();
/** @type {"entry" | "game" | "result"} */
let screen = "entry";

/** @param {{token: string | null, name: string | null}} player */
function connect(player) {
  session?.leave();
  memory.setTab({ result: undefined });
  joined = Date.now();
  session = new Session(contest, memory, player, { changed, dealt });
  changed();
}

/** @param {string} token It is stored at once, since it may be nowhere else. */
function join(token) {
  const player = memory.player(token) ?? { token, name: null };
  memory.keepPlayer(player);
  connect(player);
}

function leave() {
  session?.leave();
  session = null;
  memory.setTab({ result: undefined });
  changed();
}

/** @param {import("./session-memory.js").Player} player */
function forget({ token, name }) {
  leave();
  const attempt = memory.attempt(name);
  if (attempt) memory.forgetAttempt(attempt);
  memory.forgetLostAttempts(name);
  memory.forgetPlayer(token);
  draw();
}

/** @param {import("./witness-game.js").Turn} turn */
function dealt(turn) {
  if (session?.witness?.seen) gameView.dealt(turn, session.witness.seen);
}

const isEarly = () => session?.refusal?.kind === "not_open";

function changed() {
  if (session?.receipt && session.token) {
    memory.setTab({ result: { token: session.token, receipt: session.receipt } });
    session = null;
    document.dispatchEvent(new Event("standings-changed"));
  }
  const isHoldingOn = session?.stage !== "ended" || isEarly();
  const token = isHoldingOn ? (session?.token ?? undefined) : undefined;
  if (token !== memory.tab.token) memory.setTab({ token });
  draw();
}

function draw() {
  const receipt = memory.tab.result?.receipt;
  const hasBoard = session?.witness?.seen && session.began > 0 && session.stage !== "ended";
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
  if (isEarly() && contest.phase() !== "not_open" && Date.now() - joined > KNOCKING_TIME) {
    const isLate = contest.now() - (contest.opens ?? 0) > LATEST_ENTRY;
    if (session?.token && !isLate) join(session.token);
    else leave();
  }
  if (phase !== contest.phase()) {
    phase = contest.phase();
    draw();
  }
  if (screen === "game" && session) gameView.tick(session);
}

/** If it fails, what is shown will do: the session asks for itself before it relies on the terms. */
async function refreshTerms() {
  if (document.hidden) return;
  const shutOut = session?.stage === "ended" && session.refusal?.kind === "closed" && session;
  try {
    await contest.refresh();
  } catch {
    return;
  }
  const isReopened = shutOut === session && contest.phase() !== "closed";
  if (isReopened) leave();
}

/** Takes a token out of the address, so that sharing the address does not share the token. */
function takeInvitation() {
  const fragment = location.hash.slice(1);
  if (!fragment || document.getElementById(fragment)) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  // A link that was pasted into a sentence may have gained its full stop or bracket.
  return fragment.match(/^[\w-]+/)?.[0];
}

/** @param {boolean} isReload */
function arrive(isReload) {
  const { token } = memory.tab;
  const name = memory.player(token)?.name ?? null;
  const wanted = takeInvitation() ?? (isReload || memory.attempt(name) ? token : undefined);
  memory.saveTab();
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
  // A key that is held down must not pile up moves behind a slow line.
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
  if (memory.tab.result) join(memory.tab.result.token);
});

const wake = () => session?.setWatched(!document.hidden);
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("popstate", () => memory.saveTab());
addEventListener("hashchange", () => {
  const token = takeInvitation();
  memory.saveTab();
  if (token) join(token);
});
addEventListener("pagehide", () => {
  session?.leave();
  session = null;
});
addEventListener("pageshow", ({ persisted }) => persisted && arrive(false));

const [navigation] = performance.getEntriesByType("navigation");
arrive(navigation instanceof PerformanceNavigationTiming && navigation.type === "reload");
setInterval(tick, TICK);
setInterval(() => screen !== "game" && refreshTerms(), REFRESH_TIME);
setInterval(() => screen === "game" && refreshTerms(), REFRESH_TIME_IN_GAME);
