// The upload form. It sends a replay that is pasted, dropped or chosen, and goes to the game's
// page.

import { make } from "./dom.js";
import { saveSentUploads, sentUploads } from "./sent-uploads.js";

const NOT_A_REPLAY = "That is not a replay. Paste a whole share code, or choose a game's file.";

/** @param {HTMLFormElement} form */
export function handleUploads(form) {
  const fields = /** @type {HTMLFieldSetElement} */ (form.querySelector("fieldset"));
  const text = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));
  const chooser = /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
  const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
  let isSending = false;

  /**
   * @param {string} words
   * @param {boolean} isFailure
   */
  function showStatus(words, isFailure = false) {
    status.textContent = words;
    status.classList.toggle("failure", isFailure);
    // A failure is centred, since the notice that the site cannot be reached covers the screen's
    // foot.
    if (words) status.scrollIntoView({ block: isFailure ? "center" : "nearest" });
  }

  /** @param {Blob} replay */
  async function send(replay) {
    if (isSending) return;
    const maxBytes = Number(form.dataset.mostBytes);
    if (replay.size > maxBytes) {
      return showStatus(
        `That is too large: a replay can have at most ${maxBytes / 2 ** 20} MiB.`,
        true,
      );
    }
    isSending = true;
    showStatus("Checking the replay…");
    const { page, first, failure } = await upload(form.action, replay);
    isSending = false;
    showStatus(failure ?? "", failure !== undefined);
    // The page is below the site's address, which may have a prefix.
    if (page && !first) location.assign(`.${page}`);
    if (!page || !first) return;
    const [theirs, yours] = [first, `.${page}`].map((href, nth) =>
      make("a", { href }, nth === 0 ? "was here already" : "a page of its own"),
    );
    status.append("This game ", theirs, ". With your name and notes, it now has ", yours, ".");
  }

  /**
   * @param {Event} event
   * @param {FileList | null | undefined} files
   */
  function sendFile(event, files) {
    if (!files?.[0]) return;
    event.preventDefault();
    if (files.length > 1) showStatus("Please give one replay at a time.", true);
    else void send(files[0]);
  }

  fields.disabled = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (text.value.trim()) return void send(new Blob([text.value]));
    showStatus("Paste a share code or a replay first, or choose a file.", true);
    text.focus();
  });
  text.addEventListener("input", () => isSending || showStatus(""));
  text.addEventListener("paste", (event) => sendFile(event, event.clipboardData?.files));
  form.querySelector("[type=button]")?.addEventListener("click", () => {
    // Otherwise, choosing the same file again would do nothing.
    chooser.value = "";
    chooser.click();
  });
  chooser.addEventListener("change", (event) => sendFile(event, chooser.files));
  form.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dropping");
  });
  form.addEventListener("dragleave", () => form.classList.remove("dropping"));
  form.addEventListener("drop", (event) => {
    form.classList.remove("dropping");
    sendFile(event, event.dataTransfer?.files);
  });
}

/**
 * @param {string} address
 * @param {Blob} replay
 * @returns {Promise<{page?: string, first?: string, failure?: string}>}
 */
async function upload(address, replay) {
  const body = await replay.arrayBuffer().catch(() => null);
  if (!body) return { failure: "That file cannot be read. Is it a folder?" };
  const response = await fetch(address, { method: "POST", body }).catch(() => null);
  if (!response) return { failure: "The site cannot be reached. Check your connection." };

  /**
   * @type {{page?: string, first?: string, token?: string, score: number,
   *   error?: {kind: string, message: string}} | null}
   */
  const answer = await response.json().catch(() => null);
  if (answer?.page && answer.token) {
    const key = answer.page.slice("/g/".length);
    saveSentUploads([{ key, token: answer.token, score: answer.score }, ...sentUploads()]);
  }
  if (answer?.page) return { page: answer.page, first: answer.first };
  if (answer?.error?.kind === "not_a_replay") return { failure: NOT_A_REPLAY };
  const reason = answer?.error?.message ?? reasonFromProxy(response.status);
  return { failure: `That was not uploaded: ${reason}.` };
}

/** @param {number} status The status of a response that did not come from the site itself. */
function reasonFromProxy(status) {
  return status === 413
    ? "it is too large for the site's proxy, whose limit the organiser can raise"
    : `a proxy answered in place of the site, with the status ${status}`;
}
