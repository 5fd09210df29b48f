// The speed button and its menu. It is not a `select`, which would capture the Space key.

import { byId, make } from "../dom.js";

const DOUBLINGS = Array.from({ length: 14 }, (_, power) => 2 ** (power - 2));

export class SpeedMenu {
  #button = byId("speed");
  #menu = byId("speeds");
  #playback;
  #speeds;

  /**
   * @param {import("./playback.js").Playback} playback
   * @param {number} first
   */
  constructor(playback, first) {
    this.#playback = playback;
    this.#speeds = [...new Set([first, ...DOUBLINGS])].sort((one, other) => one - other);
    for (const speed of this.#speeds) {
      const choice = make("button", { value: String(speed) }, `${speed}×`);
      choice.addEventListener("click", () => {
        this.#choose(speed);
        this.close();
      });
      this.#menu.append(choice);
    }
    this.#button.addEventListener("click", () => this.#setOpen(Boolean(this.#menu.hidden)));
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(type, (event) => {
        const path = event.composedPath();
        if (!path.includes(this.#menu) && !path.includes(this.#button)) this.#setOpen(false);
      });
    }
    this.#choose(first);
  }

  /** @param {number} steps */
  change(steps) {
    const speed = this.#speeds[this.#speeds.indexOf(this.#playback.speed) + steps];
    if (speed) this.#choose(speed);
  }

  close() {
    if (this.#menu.contains(document.activeElement)) this.#button.focus();
    this.#setOpen(false);
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#menu.hidden = !isOpen;
    this.#button.setAttribute("aria-expanded", String(isOpen));
  }

  /** @param {number} speed */
  #choose(speed) {
    this.#playback.speed = speed;
    this.#button.textContent = `${speed}×`;
    this.#button.setAttribute("aria-label", `Speed: ${speed}×`);
    for (const choice of this.#menu.querySelectorAll("button")) {
      choice.setAttribute("aria-pressed", String(Number(choice.value) === speed));
    }
  }
}
