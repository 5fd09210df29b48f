// Keeps a page's `data-live` regions up to date, by asking the server for the page again.

import { morph } from "./morph.js";
import { localiseTimes, countDown } from "./times.js";

const PAUSE = 3000;
const MAX_PAUSE = 30_000;
const REQUEST_TIMEOUT = 15_000;
const TICK = 250;

let pause = PAUSE;
let timer = 0;
let isLive = false;
let latest = new AbortController();

/** Starts the refreshes and the countdowns. Call it once. */
export function startLiveUpdates() {
  isLive = true;
  localiseTimes(document);
  setInterval(() => countDown(document), TICK);
  timer = window.setTimeout(refreshIfVisible, pause);
  document.addEventListener("visibilitychange", refreshIfVisible);
  addEventListener("online", refreshIfVisible);
}

/**
 * Skips the refresh if no region is visible, as in a hidden tab, or while a game fills the screen.
 */
function refreshIfVisible() {
  clearTimeout(timer);
  if (document.hidden) return;
  if (regions().some((region) => region.getClientRects().length > 0)) void refresh();
  else timer = window.setTimeout(refreshIfVisible, PAUSE);
}

function regions() {
  return [...document.querySelectorAll("[data-live]")];
}

/**
 * Refreshes the regions, cancelling any refresh under way. Returns whether it succeeded.
 * @param {RequestCache} cache With `reload`, the server recomputes the standings.
 */
export async function refresh(cache = "no-cache") {
  clearTimeout(timer);
  latest.abort();
  const request = (latest = new AbortController());
  timer = window.setTimeout(() => request.abort(), REQUEST_TIMEOUT);
  const page = await fetchPage(cache, request.signal);
  if (request !== latest) return false;

  if (page) show(page);
  document.getElementById("stale")?.toggleAttribute("hidden", page !== null);
  pause = page ? PAUSE : Math.min(2 * pause, MAX_PAUSE);
  clearTimeout(timer);
  if (isLive) timer = window.setTimeout(refreshIfVisible, pause);
  return page !== null;
}

/**
 * @param {RequestCache} cache
 * @param {AbortSignal} signal
 */
async function fetchPage(cache, signal) {
  try {
    const address = new URL(location.href.replace(/#.*/s, ""));
    if (document.body.dataset.you) address.searchParams.set("you", document.body.dataset.you);
    const response = await fetch(address, { cache, signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy, or a hotel's network, may answer with a page of its own.
    return response.ok && page.querySelector("[data-live]") ? page : null;
  } catch {
    return null;
  }
}

/** @param {Document} page */
function show(page) {
  localiseTimes(page);
  for (const region of regions()) {
    const fresh = page.getElementById(region.id);
    if (fresh) morph(region, fresh);
  }
  document.dispatchEvent(new Event("live-updated"));
}
