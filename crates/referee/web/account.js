// The account page: signing in, joining, devices, the password, and leaving.

import { attempt, change, onClick, onSubmit } from "./account-actions.js";
import { showUploads } from "./account-uploads.js";
import { admit, ask, isInApp, takeToken } from "./club-http.js";
import { byId, make } from "./dom.js";
import { ContestStorage, forgetGames, storedContests } from "./session-storage.js";
import { localiseTimes } from "./times.js";

const page = byId("account");
const referee = { root: new URL("./", location.href), key: page.dataset.key ?? "" };
/** A QR code needs a light border this many modules wide. */
const QUIET_ZONE = 4;

/** Asks first if whoever is signed in could not get back in. */
const mayLeave = () =>
  !("holdsGames" in page.dataset) ||
  page.querySelector("[data-revoke], #no-password") !== null ||
  confirm("You have no other device, link or password to sign in with again. Sign out?");

/** Signs in with the token in the address, but asks before it replaces anyone with something to lose. */
function takeLink() {
  const token = takeToken();
  if (!token || history.state?.used === token) return;
  const noteUse = () => history.replaceState({ used: token }, "");
  const signIn = () => change(() => admit("api/session", { token }).then(noteUse));
  const askOrSignIn = () => {
    if (!("holdsGames" in page.dataset)) return void signIn();
    [byId("in-app").hidden, byId("switch").hidden] = [true, false];
    byId("switch-yes").onclick = signIn;
    byId("switch-no").onclick = () => (byId("switch").hidden = true);
  };
  // A device's link works once, and so must not be spent in a browser that its reader will leave.
  if (!isInApp) return askOrSignIn();
  byId("in-app").hidden = false;
  byId("in-app-yes").onclick = askOrSignIn;
}

async function leaveClub() {
  const { player } = await ask("GET", "api/me");
  await ask("DELETE", "api/me");
  // Whoever takes the name next has not played those attempts.
  forgetGames(referee, player);
}

async function showDeviceLink() {
  /** @type {{link: string, lasts: number, qr: string[] | null}} */
  const { link, lasts, qr } = await ask("POST", "api/me/links");
  byId("device-url").textContent = link;
  byId("device-minutes").textContent = String(lasts / 60);
  const canvas = byId("device-qr", HTMLCanvasElement);
  canvas.hidden = !qr;
  canvas.width = canvas.height = (qr?.length ?? 0) + 2 * QUIET_ZONE;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "black";
  qr?.forEach((row, y) =>
    [...row].forEach(
      (dark, x) => dark === "1" && pen.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1),
    ),
  );
  byId("device-link").hidden = false;
}

/** Offers to attach the places in single contests that this browser holds. */
function offerEntries() {
  const section = document.getElementById("entries");
  for (const name of section ? storedContests(referee) : []) {
    const storage = new ContestStorage({ ...referee, name });
    for (const { token, name: player } of storage.players()) {
      const button = make("button", {}, "Add");
      button.addEventListener("click", () =>
        change(async () => {
          const { why } = await ask("POST", "api/entries", { body: { token } });
          if (why) throw new Error(`That was not added: ${why}.`);
          storage.forgetPlayer(token);
        }),
      );
      const label = make("span", {}, make("bdi", {}, player ?? "An invitation"), ` in ${name}`);
      section?.querySelector("ul")?.append(make("li", {}, label, button));
      section?.removeAttribute("hidden");
    }
  }
}

onSubmit("join", (fields) => admit("api/members", fields));
onSubmit("sign-in", (fields) => admit("api/session", fields));
onSubmit("name", (body) => ask("PATCH", "api/me", { body }));
onSubmit("password", (body) => ask("PATCH", "api/me", { body }));
onClick("no-password", () => change(() => ask("PATCH", "api/me", { body: { password: "" } })));
onClick("guest", () => attempt(() => admit("api/members", {}).then(() => location.assign("./"))));
onClick("link-device", () => attempt(showDeviceLink));
onClick("sign-out", () => mayLeave() && change(() => ask("DELETE", "api/session")));
onClick("leave-club", () => {
  if (confirm("Erase your name and all your games for good?")) change(leaveClub);
});
for (const button of page.querySelectorAll("button")) {
  const { revoke } = button.dataset;
  if (revoke) button.onclick = () => change(() => ask("DELETE", `api/me/devices/${revoke}`));
}

localiseTimes(document);
showUploads();
offerEntries();
addEventListener("hashchange", takeLink);
takeLink();
