// The account page's list of uploads: the member's, and those that this browser sent with no account.

import { attempt, change, onSubmit } from "./account-actions.js";
import { ask } from "./club-http.js";
import { byId, make } from "./dom.js";
import { saveSentUploads, sentUploads } from "./sent-uploads.js";

export function showUploads() {
  const section = byId("uploads");
  const form = byId("correct", HTMLFormElement);
  const rows = () => [...section.querySelectorAll("li")];
  const tokenOf = (/** @type {string} */ key) => sentUploads().find((it) => it.key === key)?.token;

  for (const { key, score } of sentUploads()) {
    if (rows().some((row) => row.dataset.upload === key)) continue;
    const link = make("a", { href: `g/${key}` }, `${score.toLocaleString("en")} points`);
    section.querySelector("ul")?.append(make("li", { "data-upload": key }, make("span", {}, link)));
    section.hidden = false;
  }

  /**
   * @param {string} key
   * @param {Element} row
   */
  async function edit(key, row) {
    const game = await ask("GET", `g/${key}.json`);
    form.dataset.upload = key;
    for (const name of ["player", "note"]) {
      /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = game[name] ?? "";
    }
    row.after(form);
    form.hidden = false;
    form.querySelector("input")?.focus();
  }

  /** @param {string} key */
  async function withdraw(key) {
    await ask("DELETE", `api/replays/${key}`, { token: tokenOf(key) }).catch((error) => {
      // The organiser may have removed it already.
      if (error.cause !== "not_found") throw error;
    });
    saveSentUploads(sentUploads().filter((upload) => upload.key !== key));
  }

  for (const row of rows()) {
    const key = row.dataset.upload ?? "";
    const buttons = [make("button", {}, "Correct"), make("button", {}, "Withdraw")];
    buttons[0].addEventListener("click", () => attempt(() => edit(key, row)));
    buttons[1].addEventListener("click", () => {
      if (confirm("Withdraw this game? Its link will stop working.")) change(() => withdraw(key));
    });
    row.append(...buttons);
  }
  onSubmit("correct", (body) => {
    const key = form.dataset.upload ?? "";
    return ask("PATCH", `api/replays/${key}`, { body, token: tokenOf(key) });
  });
}
