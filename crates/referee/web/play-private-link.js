// The dialog that gives a player their private link. The link is in the page only while it is
// shown.

import { byId, copyText } from "./dom.js";

/**
 * @param {import("./session-contest.js").Contest} contest
 * @param {import("./session-storage.js").Player} player
 * @param {() => void} forget
 */
export function showPrivateLink({ root, name }, player, forget) {
  const dialog = byId("private-dialog", HTMLDialogElement);
  const field = byId("private-link", HTMLInputElement);
  const showButton = byId("private-show", HTMLButtonElement);
  const forgetButton = byId("private-forget", HTMLButtonElement);

  byId("private-player").textContent = player.name ?? "you";
  showButton.textContent = "Show the link";
  showButton.onclick = async () => {
    const isShown = !field.hidden;
    field.hidden = false;
    field.value = new URL(`c/${name}#${player.token}`, root).href;
    field.select();
    if (!isShown) showButton.textContent = "Copy";
    else showButton.textContent = (await copyText(field.value)) ? "Copied" : "Copy it by hand";
  };

  forgetButton.textContent = "Forget it here";
  forgetButton.onclick = () => {
    forgetButton.textContent = "Yes, forget it for good";
    forgetButton.onclick = ({ detail }) => {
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
