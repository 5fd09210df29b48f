// Running what a button or a form on the account page asks for, and saying if it fails.

import { messageOf } from "./club-http.js";
import { byId } from "./dom.js";

/** @param {() => Promise<unknown>} work */
export async function attempt(work) {
  const [page, status] = [byId("account"), byId("status")];
  if (page.hasAttribute("aria-busy")) return;
  page.setAttribute("aria-busy", "true");
  status.textContent = "";
  try {
    await work();
  } catch (error) {
    status.textContent = messageOf(error);
    status.scrollIntoView({ block: "center" });
  }
  page.removeAttribute("aria-busy");
}

/**
 * Makes a request, and then shows the account as it has become.
 * @param {() => Promise<unknown>} request
 */
export const change = (request) => attempt(() => request().then(() => location.reload()));

/**
 * @param {string} id The page may not have it.
 * @param {() => unknown} act
 */
export function onClick(id, act) {
  document.getElementById(id)?.addEventListener("click", act);
}

/**
 * @param {string} id The page may not have it.
 * @param {(fields: object) => Promise<unknown>} request
 */
export function onSubmit(id, request) {
  const form = document.getElementById(id);
  if (!(form instanceof HTMLFormElement)) return;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void change(() => request(Object.fromEntries(new FormData(form))));
  });
}
