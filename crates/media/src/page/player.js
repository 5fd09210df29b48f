// Playback: the clock, and the keys, buttons and gestures that drive it.

const LONGEST_ANIMATION = 200;
const SHORTEST_ANIMATION = 50;
/** A tab that was hidden picks up where it was, instead of catching up. */
const LONGEST_TICK = 250;
const SWIPE_PIXELS = 30;

const ascending = (numbers) => [...new Set(numbers)].sort((one, other) => one - other);
const speeds = ascending([game.speed, ...count(14, (power) => 2 ** (power - 2))]);
const marks = ascending([...game.milestones, ...game.bookmarks].map((mark) => mark.at));
const scrubber = byId("scrubber");
const speedMenu = byId("speed");

let shown = NaN;
/** The pending animation frame while playing, or else null. */
let request = null;

function show(wanted, animation = LONGEST_ANIMATION) {
  const at = Math.min(Math.max(wanted, game.from), game.to);
  if (at === shown) return;
  if (at === shown + 1 && animation >= SHORTEST_ANIMATION) {
    drawStep(stepFrom(positionAt(shown)), Math.min(animation, LONGEST_ANIMATION));
  } else {
    drawPosition(positionAt(at));
  }
  shown = at;
  scrubber.value = at;
  scrubber.style.setProperty("--progress", progressAt(at));
  scrubber.setAttribute("aria-valuetext", `move ${at} of ${game.to}`);
  byId("caption").textContent = captionAt(at);
}

function showPlaying(playing) {
  byId("play").classList.toggle("playing", playing);
  byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
}

function pause() {
  cancelAnimationFrame(request);
  request = null;
  showPlaying(false);
}

function play() {
  if (shown === game.to) show(game.from);
  let lastTick = null;
  let unspent = 0;
  const tick = (now) => {
    const speed = speeds[speedMenu.selectedIndex];
    unspent += Math.min(now - (lastTick ?? now), LONGEST_TICK) * speed;
    lastTick = now;
    let at = shown;
    while (at < game.to && unspent >= pauseAt(at)) unspent -= pauseAt(at++);
    show(at, at < game.to ? pauseAt(at) / speed : LONGEST_ANIMATION);
    if (at === game.to) pause();
    else request = requestAnimationFrame(tick);
  };
  request = requestAnimationFrame(tick);
  showPlaying(true);
}

const toggle = () => (request === null ? play() : pause());

function goTo(at) {
  pause();
  show(at);
}

function changeSpeed(steps) {
  const index = speedMenu.selectedIndex + steps;
  if (index in speeds) speedMenu.selectedIndex = index;
}

function followAddress() {
  const [, at] = /^#(\d+)$/.exec(location.hash) ?? [];
  if (at !== undefined) goTo(Number(at));
}

const KEYS = new Map([
  [" ", toggle],
  ["ArrowLeft", () => goTo(shown - 1)],
  ["ArrowRight", () => goTo(shown + 1)],
  ["ArrowUp", () => goTo(shown - 10)],
  ["ArrowDown", () => goTo(shown + 10)],
  ["PageUp", () => goTo(shown - 100)],
  ["PageDown", () => goTo(shown + 100)],
  ["Home", () => goTo(game.from)],
  ["End", () => goTo(game.to)],
  ["[", () => goTo(marks.findLast((at) => at < shown) ?? game.from)],
  ["]", () => goTo(marks.find((at) => at > shown) ?? game.to)],
  ["+", () => changeSpeed(1)],
  ["=", () => changeSpeed(1)],
  ["-", () => changeSpeed(-1)],
  ...count(10, (tenth) => [
    String(tenth),
    () => goTo(game.from + Math.floor(((game.to - game.from) * tenth) / 10)),
  ]),
]);

addEventListener("keydown", (event) => {
  // Many keyboards need AltGr for brackets, which also reads as Ctrl and Alt.
  const isShortcut =
    (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  const isForControl =
    (event.target === speedMenu && [" ", "ArrowUp", "ArrowDown"].includes(event.key)) ||
    (event.target instanceof HTMLButtonElement && event.key === " ");
  if (isShortcut || isForControl || !KEYS.has(event.key)) return;
  event.preventDefault();
  KEYS.get(event.key)();
});

const BUTTON_KEYS = { start: "Home", back: "ArrowLeft", play: " ", forward: "ArrowRight", end: "End" };
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  if (button.dataset.at) goTo(Number(button.dataset.at));
  else KEYS.get(BUTTON_KEYS[button.id])();
  // After a click with a pointer, Space should play instead of pressing this again.
  if (event.detail > 0) button.blur();
});

let pressedAt = 0;
byId("board").addEventListener("pointerdown", (event) => (pressedAt = event.clientX));
byId("board").addEventListener("pointerup", (event) => {
  if (event.button !== 0) return;
  const swipe = event.clientX - pressedAt;
  if (Math.abs(swipe) < SWIPE_PIXELS) toggle();
  else goTo(shown + Math.sign(swipe));
});

scrubber.addEventListener("input", () => goTo(scrubber.valueAsNumber));
addEventListener("hashchange", followAddress);
addEventListener("resize", drawMarks);

Object.assign(scrubber, { min: game.from, max: game.to });
speedMenu.append(...speeds.map((speed) => new Option(`${speed}×`, speed)));
speedMenu.selectedIndex = speeds.indexOf(game.speed);
drawHeader();
drawGrid();
drawMarks();
show(game.from);
followAddress();
