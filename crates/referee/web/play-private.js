// The dialog that hands a player their own link, which is in the page only while it is asked for.

import { byId, copyText } from "./dom.js";

/**
 * @param {import("./session-contest.js").Contest} contest
 * @param {import("./session-memory.js").Player} player
 * @param {() => void} forget
 */
export function showPrivateLink({ root, name }, player, forget) {
  const dialog = byId("private-dialog", HTMLDialogElement);
  const field = byId("private-link", HTMLInputElement);
  const showing = byId("private-show", HTMLButtonElement);
  const forgetting = byId("private-forget", HTMLButtonElement);

  byId("private-player").textContent = player.name ?? "you";
  showing.textContent = "Show the link";
  showing.onclick = async () => {
    const isShown = !field.hidden;
    field.hidden = false;
    field.value = new URL(`c/${name}#${player.token}`, root).href;
    field.select();
    if (!isShown) showing.textContent = "Copy";
    else showing.textContent = (await copyText(field.value)) ? "Copied" : "Copy it by hand";
  };

  forgetting.textContent = "Forget it here";
  forgetting.onclick = () => {
    forgetting.textContent = "Yes, forget it for good";
    forgetting.onclick = ({ detail }) => {
      if (detail > 1) return;
      dialog.close();
      forget();
    };
  };

  dialog.onclose = () => {
    field.value = "";
    field.hidden = true;
  };
  dialog.showModal();
}
