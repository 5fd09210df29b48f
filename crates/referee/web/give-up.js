// The button that gives up a game of free play, on a page whose study waits for that game.

import { make } from "./dom.js";
import { ROOT } from "./root.js";
import { Connection } from "./session-connection.js";
import { counted, sentence } from "./text.js";

/** A game with more moves than this is no stray swipe, so its player is asked first. */
const STRAY_MOVES = 20;

const contest = new URL(import.meta.url).searchParams.get("contest");
const button = make("button", { id: "give-up", class: "primary" }, "Give it up and go on");
document.querySelector("#no-review .actions")?.prepend(button);

/** @param {import("./session-connection.js").GameSoFar} game */
const isMeant = ({ moves, score }) =>
  moves.length <= STRAY_MOVES ||
  confirm(`End your game at ${counted(score, "point")}? It counts as it stands.`);

/** @param {string} failure */
function fail(failure) {
  document.querySelector("#no-review [role=status]")?.replaceChildren(sentence(failure));
  button.disabled = false;
}

button.addEventListener("click", () => {
  button.disabled = true;
  const connection = new Connection(
    ROOT,
    { type: "hello", version: 1, contest },
    (reply) => {
      // A game with no move is a later one than this page is about, and keeps no one from studying.
      const isInTheWay = reply.type === "game" && reply.moves.length > 0;
      if (isInTheWay && isMeant(reply)) return connection.send({ type: "resign" });
      connection.close();
      if (isInTheWay) button.disabled = false;
      else if (reply.type === "error") fail(reply.message);
      else location.reload();
    },
    () => fail("the referee cannot be reached; try again"),
  );
});
