// Pages through the standings and searches them without a reload, so that a player stays connected.
// `history.state` belongs to `play.js`, so it is passed on unchanged.

import { tokenInAddress } from "./club-http.js";
import { byId } from "./dom.js";
import { refresh } from "./live.js";

const TYPING_PAUSE = 200;

/** A token is still in the address only where it must stay. */
const keptToken = () => (tokenInAddress() ? location.hash : "");

/**
 * @param {HTMLElement} section
 * @param {HTMLFormElement} form
 */
export function browseInPlace(section, form) {
  const field = /** @type {HTMLInputElement} */ (form.elements.namedItem("find"));
  const fillField = () => (field.value = new URLSearchParams(location.search).get("find") ?? "");
  let typing = 0;

  function find() {
    clearTimeout(typing);
    const name = field.value.trim();
    const search = name && `?${new URLSearchParams({ find: name })}`;
    history.replaceState(history.state, "", location.pathname + search + keptToken());
    void refresh();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    find();
  });
  // A search shortens the lists above and below the field, which would move it under the finger.
  const neighbours = ["playing", "rows"].map((id) => byId(id));
  field.addEventListener("focus", () => {
    for (const list of neighbours) list.style.minHeight = `${list.offsetHeight}px`;
  });
  field.addEventListener("blur", () => {
    if (!field.value) for (const list of neighbours) list.style.minHeight = "";
  });
  field.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(find, TYPING_PAUSE);
  });
  section.addEventListener("click", async (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const isForNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (link?.pathname !== location.pathname || isForNewTab) return;
    event.preventDefault();
    history.pushState(history.state, "", link.pathname + link.search + keptToken());
    fillField();
    for (const list of neighbours) list.style.minHeight = "";
    if (await refresh()) {
      section.querySelector("h2")?.focus({ preventScroll: true });
      if (link.hash === "#you") document.getElementById("you")?.scrollIntoView({ block: "center" });
      else if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
    }
  });
  addEventListener("popstate", () => {
    fillField();
    void refresh();
  });
}
