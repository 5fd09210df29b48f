// The page that stands in for a private contest. It presents an invitation's token, from the
// address or from storage, and then asks for the contest again.

import { ask, tokenInAddress } from "./club-http.js";
import { ContestStorage } from "./session-storage.js";

async function storedToken() {
  const { key } = await ask("GET", "../api/club");
  const name = location.pathname.split("/").pop() ?? "";
  return new ContestStorage({ root: new URL("../", location.href), key, name }).players()[0]?.token;
}

async function presentToken() {
  const token = tokenInAddress() ?? (await storedToken());
  if (!token || history.state?.presented === token) return;
  await ask("POST", "../api/entries", { body: { token, attach: false } });
  // A browser that refuses the cookie would otherwise reload for ever.
  history.replaceState({ ...history.state, presented: token }, "");
  location.reload();
}

/** If it fails, the page already says all that can be said. */
const tryToken = () => presentToken().catch(() => {});
addEventListener("hashchange", tryToken);
void tryToken();
