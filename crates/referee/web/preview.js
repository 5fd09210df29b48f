// The viewer's page for a replay that has only been opened: the button that makes a link to it.

import { copyText, make } from "./dom.js";
import { sendReplay } from "./send-replay.js";
import { saveSentUploads, sentUploads } from "./sent-uploads.js";

const DOWNLOAD_TIMEOUT = 30_000;

const button = make("button", { id: "make-link", class: "primary" }, "Make a public link");
const status = make("p", { role: "status" });
document.getElementById("publish")?.append(make("p", {}, button), status);

document.body.dataset.link = "";

async function publish() {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), DOWNLOAD_TIMEOUT);
  const request = fetch(`${location.pathname}.r2048`, { signal: controller.signal });
  const response = await request.catch(() => null);
  const replay = response?.ok && (await response.blob().catch(() => null));
  clearTimeout(timer);
  if (replay) return sendReplay("api/replays", replay);
  const isGone = response?.status === 404;
  const failure = isGone ? "The site has forgotten it. Open its file again." : "Try again.";
  return { status: 0, failure: `No link was made. ${failure}` };
}

button.addEventListener("click", async () => {
  button.disabled = true;
  status.textContent = "Making a link…";
  /** @type {import("./send-replay.js").Answer} */
  const { page, url = "", first, token, score = 0, failure = "" } = await publish();
  button.disabled = false;
  status.textContent = failure;
  if (!page) return;
  document.body.dataset.link = url;
  history.replaceState(null, "", `..${page}${location.hash}`);
  if (token) saveSentUploads([{ key: page.slice("/g/".length), token, score }, ...sentUploads()]);

  const copy = make("button", { class: "primary" }, "Copy the link");
  copy.onclick = async () => (copy.textContent = (await copyText(url)) ? "Copied" : "Not copied");
  const earlier = first && make("a", { href: first }, "was here already");
  const label = document.querySelector(".labels [href='#publish']");
  if (label) label.textContent = "Shared";
  button
    .closest("section")
    ?.replaceChildren(
      make("h2", { class: "good" }, "Shared"),
      make("p", {}, make("a", { id: "link", href: url }, make("code", {}, url))),
      make("p", {}, copy),
      ...(earlier
        ? [make("p", {}, "This game ", earlier, ". Your link shows it with your name and notes.")]
        : []),
      make(
        "p",
        {},
        "You can correct or withdraw it in ",
        make("a", { href: "../me" }, "your account"),
        ".",
      ),
    );
  copy.focus();
});
