// Pages through the standings and searches them without a reload, so that a player stays connected.
// `history.state` belongs to `play.js`, so it is passed on unchanged.

import { refresh } from "./live.js";

const TYPING_PAUSE = 200;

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
    history.replaceState(history.state, "", location.pathname + search);
    void refresh();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    find();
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
    history.pushState(history.state, "", link.href);
    fillField();
    if (await refresh()) {
      section.querySelector("h2")?.focus({ preventScroll: true });
      if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
    }
  });
  addEventListener("popstate", () => {
    fillField();
    void refresh();
  });
}
