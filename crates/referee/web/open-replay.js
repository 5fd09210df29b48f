// Shows a replay that is pasted, dropped or chosen, without publishing it.

import { make } from "./dom.js";
import { ROOT } from "./root.js";
import { sendReplay } from "./send-replay.js";

/** One line with a link to a game on a site like this one. No replay has that form. */
const GAME_LINK = /^(?![{[]).*?(https?:\/\/\S+\/[gw]\/[\da-f]{32,64}(#\d+)?).*$/i;

let isSending = false;

/**
 * @param {readonly File[] | string} replay
 * @param {HTMLElement} status It says what is happening, or why nothing did.
 */
export async function openReplay(replay, status) {
  /** @type {(isFailure: boolean, ...words: (string | Node)[]) => void} */
  const say = (isFailure, ...words) => {
    status.replaceChildren(...words);
    status.classList.toggle("failure", isFailure);
    status.scrollIntoView({ block: "nearest" });
  };
  if (isSending) return;
  if (typeof replay !== "string" && replay.length > 1) {
    const page = make("a", { href: new URL("you", ROOT).href }, "their own page");
    return say(true, "Open one replay at a time. Members can bring in many on ", page, ".");
  }
  const text = typeof replay === "string" ? replay.trim() : "";
  const link = text.match(GAME_LINK)?.[1] ?? (text.startsWith(ROOT.href) && text.split(/\s/)[0]);
  if (link && link.startsWith(ROOT.href)) return location.assign(link);
  if (link) {
    return say(false, "That game is on another site. ", make("a", { href: link }, "Go to it"));
  }
  isSending = true;
  say(false, "Checking the replay…");
  const file = typeof replay === "string" ? new Blob([replay]) : replay[0];
  const { page, failure = "" } = await sendReplay("api/previews", file);
  isSending = false;
  say(!page, failure);
  if (page) location.assign(new URL(`.${page}`, ROOT));
}
