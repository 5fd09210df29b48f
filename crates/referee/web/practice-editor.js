// Editing a board: choose a tile, and then the cells to put it in.

import { byId, make, setText } from "./dom.js";
import { boardText, hasMove } from "./slide.js";

/** The 131072 tile, which is the largest that 4x4 can make. */
const MAX_EXPONENT = 17;

/** @param {number} exponent */
const nameOf = (exponent) => (exponent ? String(2 ** exponent) : "Empty");

/**
 * Lets the board on the screen be edited. Playing from the result loads its own address.
 * @param {import("./board.js").BoardView} board
 * @param {readonly number[]} start
 * @param {number} columns
 * @param {() => void} onCancel
 */
export function edit(board, start, columns, onCancel) {
  const cells = [...start];
  let chosen = 1;
  const tiles = Array.from({ length: MAX_EXPONENT + 1 }, (_, exponent) => {
    const tile = make("button", { "data-exponent": String(exponent) }, nameOf(exponent));
    tile.onclick = () => {
      chosen = exponent;
      draw();
    };
    return tile;
  });
  const targets = cells.map((_, cell) => {
    const target = make("button");
    // A second press takes the tile away again.
    target.onclick = () => {
      cells[cell] = cells[cell] === chosen ? 0 : chosen;
      draw();
    };
    return target;
  });
  const overlay = make("div", { id: "cells" }, ...targets);

  const draw = () => {
    board.show(cells);
    setText(byId("editor-refusal"), "");
    tiles.forEach((tile, exponent) => tile.setAttribute("aria-pressed", `${exponent === chosen}`));
    targets.forEach((target, cell) => {
      const place = `Row ${Math.floor(cell / columns) + 1}, column ${(cell % columns) + 1}`;
      target.setAttribute("aria-label", `${place}: ${nameOf(cells[cell])}`);
    });
  };
  byId("tiles").replaceChildren(...tiles);
  byId("board").append(overlay);
  byId("clear").onclick = () => {
    cells.fill(0);
    draw();
  };
  byId("unedited").onclick = () => {
    overlay.remove();
    onCancel();
  };
  byId("edited").onclick = () => {
    const query = new URLSearchParams({ board: boardText(cells, columns) });
    if (hasMove(cells, columns)) location.assign(`practice?${query}`);
    else setText(byId("editor-refusal"), "No move can be made on this board.");
  };
  draw();
}
