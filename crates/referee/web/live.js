// Keeps a page's `data-live` regions up to date, by asking the server for the page again.

import { morph } from "./morph.js";
import { adoptTimes, countDown } from "./times.js";

const PAUSE = 3000;
const LONGEST_PAUSE = 30_000;
const PATIENCE = 15_000;
const TICK = 250;

let pause = PAUSE;
let timer = 0;
let latest = new AbortController();

/** Call it once. */
export function stayLive() {
  adoptTimes(document);
  setInterval(() => countDown(document), TICK);
  timer = window.setTimeout(refreshIfSeen, pause);
  document.addEventListener("visibilitychange", refreshIfSeen);
  addEventListener("online", refreshIfSeen);
}

/** The regions are out of sight in a hidden tab, and while a game has the screen. */
function refreshIfSeen() {
  clearTimeout(timer);
  if (document.hidden) return;
  if (regions().some((region) => region.getClientRects().length > 0)) void refresh();
  else timer = window.setTimeout(refreshIfSeen, PAUSE);
}

function regions() {
  return [...document.querySelectorAll("[data-live]")];
}

/**
 * Takes the place of any refresh under way. Gives whether the page is up to date.
 * @param {RequestCache} cache With `reload`, the server works the standings out afresh.
 */
export async function refresh(cache = "no-cache") {
  clearTimeout(timer);
  latest.abort();
  const request = (latest = new AbortController());
  timer = window.setTimeout(() => request.abort(), PATIENCE);
  const page = await fetchPage(cache, request.signal);
  if (request !== latest) return false;

  if (page) show(page);
  document.getElementById("stale")?.toggleAttribute("hidden", page !== null);
  pause = page ? PAUSE : Math.min(2 * pause, LONGEST_PAUSE);
  clearTimeout(timer);
  timer = window.setTimeout(refreshIfSeen, pause);
  return page !== null;
}

/**
 * @param {RequestCache} cache
 * @param {AbortSignal} signal
 */
async function fetchPage(cache, signal) {
  try {
    const response = await fetch(location.href.replace(/#.*/s, ""), { cache, signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy, or a hotel's network, may answer with a page of its own.
    return response.ok && page.querySelector("[data-live]") ? page : null;
  } catch {
    return null;
  }
}

/** @param {Document} page */
function show(page) {
  adoptTimes(page);
  for (const region of regions()) {
    const fresh = page.getElementById(region.id);
    if (fresh) morph(region, fresh);
  }
}
