// Drawing: the header, the board and the marks on the timeline. Text only ever goes in as text.

const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en-US");
const progressAt = (at) => (at - game.from) / Math.max(1, game.to - game.from);
const rowOf = (cell) => Math.floor(cell / game.columns);
const columnOf = (cell) => cell % game.columns;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Seven digits would be too small to read. */
function tileLabel(exponent) {
  const value = 2 ** exponent;
  return value < 1e6 ? String(value) : `${Math.floor(value / 1e6)}M`;
}

function drawHeader() {
  if (game.player) {
    byId("player").textContent = game.player;
    document.title = `${game.player}: a game of 2048`;
  }
  const facts = [
    game.variant,
    game.seed === null ? "listed spawns" : `seed ${game.seed}`,
    game.from > 0 && `from move ${grouped(game.from)}`,
    game.bot && "bot",
    game.assisted && "assisted",
  ];
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
  const meanings = {
    verified: "moves and score, not the name or times",
    legal: "moves, but no seed vouches for the tiles",
  };
  byId("status").textContent = byId("status").className = game.status;
  byId("reason").textContent = game.reason ? `because ${game.reason}` : meanings[game.status];
  byId("note").textContent = game.note;
  byId("last").textContent = `/ ${grouped(game.to)}`;
}

function makeTile(cell, exponent) {
  const tile = document.createElement("div");
  tile.className = "tile";
  tile.style.setProperty("--row", rowOf(cell));
  tile.style.setProperty("--column", columnOf(cell));
  if (exponent > 0) {
    tile.dataset.exponent = exponent;
    tile.textContent = tileLabel(exponent);
    tile.style.setProperty("--digits", tile.textContent.length);
  }
  return tile;
}

function drawGrid() {
  byId("board").style.setProperty("--rows", game.rows);
  byId("board").style.setProperty("--columns", game.columns);
  byId("cells").append(...rows.flat().map((cell) => makeTile(cell, 0)));
}

/** Returns each cell's tile, or null where it is empty. */
function drawPosition({ cells, score, at }) {
  const tiles = cells.map((exponent, cell) => (exponent ? makeTile(cell, exponent) : null));
  byId("tiles").replaceChildren(...tiles.filter(Boolean));
  const spoken = rows.map((row) => row.map((it) => (cells[it] ? 2 ** cells[it] : "empty")));
  byId("board").setAttribute("aria-label", `Board, by rows: ${spoken.join("; ")}`);
  byId("score").textContent = grouped(score);
  byId("move").textContent = grouped(at);
  return tiles;
}

/** Draws the end of a step, and has its tiles arrive there over `duration` milliseconds. */
function drawStep({ before, after, motions, spawned }, duration) {
  const tiles = drawPosition(after);
  if (reducedMotion.matches) return;
  const merged = new Set(motions.filter((it) => it.merges).map((it) => it.to));
  const sliding = { duration: duration * 0.55, easing: "ease-out" };
  const popping = { duration: duration * 0.45, delay: sliding.duration, fill: "backwards" };
  // A tile is nine tenths of the distance between cells.
  const shift = (cells) => `${(cells * 100) / 0.9}%`;
  for (const { from, to } of motions) {
    const tile = merged.has(to) ? makeTile(to, before.cells[from]) : tiles[to];
    const start = `${shift(columnOf(from) - columnOf(to))} ${shift(rowOf(from) - rowOf(to))}`;
    const slide = tile.animate({ translate: [start, "0 0"] }, sliding);
    if (merged.has(to)) {
      byId("tiles").prepend(tile);
      slide.onfinish = () => tile.remove();
    }
  }
  for (const cell of merged) {
    tiles[cell].animate({ scale: [1, 1.14, 1] }, popping);
    tiles[cell].animate({ opacity: [0, 0] }, sliding);
  }
  tiles[spawned].animate({ scale: [0, 1] }, popping);
}

function makeMark(at, text, description) {
  const mark = document.createElement("button");
  mark.textContent = text;
  mark.title = `Move ${grouped(at)}: ${description}`;
  mark.setAttribute("aria-label", mark.title);
  mark.dataset.at = at;
  mark.style.left = `${100 * progressAt(at)}%`;
  return mark;
}

function drawMarks() {
  const labelWidth = 46;
  const width = byId("milestones").clientWidth;
  // The larger tiles keep their labels, and those in their way shrink to ticks.
  let labelled = Infinity;
  const milestones = [...game.milestones].reverse().map(({ at, exponent }) => {
    const mark = makeMark(at, tileLabel(exponent), `first ${2 ** exponent}`);
    mark.dataset.exponent = exponent;
    if (labelled - progressAt(at) * width < labelWidth) mark.className = "crowded";
    else labelled = progressAt(at) * width;
    return mark;
  });
  byId("milestones").replaceChildren(...milestones.reverse());
  const bookmarks = game.bookmarks.map(({ at, note }) => makeMark(at, "▲", note || "bookmark"));
  byId("bookmarks").replaceChildren(...bookmarks);
}

function captionAt(at) {
  const bookmark = game.bookmarks.find((it) => it.at === at);
  const milestone = game.milestones.find((it) => it.at === at);
  if (bookmark) return `▲ ${bookmark.note || "Bookmark"}`;
  return milestone ? `First ${2 ** milestone.exponent}` : "";
}

