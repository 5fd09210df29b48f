// A list of marks as links, a page at a time, so that ten thousand cost no more than ten.

import { make, setText } from "../dom.js";
import { grouped } from "../text.js";
import { countUpTo } from "./marks.js";

/** @typedef {import("./marks.js").Mark} Mark */

/** @param {Mark} mark */
function makeItem({ at, title, text, exponent, grade = "" }) {
  const link = make("a", { href: `#${at}`, "data-at": String(at), "data-grade": grade });
  if (exponent) {
    link.dataset.exponent = String(exponent);
    link.append(make("strong", {}, String(2 ** exponent)), ` move ${grouped(at)}`);
  } else {
    link.append(make("strong", {}, title), " ", make("bdi", {}, text));
  }
  return make("li", {}, link);
}

export class MarkList {
  #marks;
  #pageLength;
  #page = 0;
  #at = -1;
  #items = make("ol", { class: "marks" });
  #range = make("span");
  #earlier = make("button", {}, "Earlier");
  #later = make("button", {}, "Later");
  #pager = make("div", { class: "pager" }, this.#earlier, this.#range, this.#later);

  /**
   * @param {HTMLElement} parent It is hidden if there are no marks.
   * @param {readonly Mark[]} marks In order.
   * @param {number} pageLength
   */
  constructor(parent, marks, pageLength = 6) {
    this.#marks = marks;
    this.#pageLength = pageLength;
    this.#earlier.addEventListener("click", () => this.#turnTo(this.#page - 1));
    this.#later.addEventListener("click", () => this.#turnTo(this.#page + 1));
    // The pager is above the items, so that its buttons do not move when a page's height changes.
    parent.append(this.#pager, this.#items);
    parent.hidden = marks.length === 0;
    this.#draw();
  }

  /** @param {readonly Mark[]} marks In order. */
  replace(marks) {
    this.#page = 0;
    this.update(marks);
  }

  /** @param {readonly Mark[]} marks In order. The list stays on its page, if it still has it. */
  update(marks) {
    this.#marks = marks;
    if (this.#page * this.#pageLength >= marks.length) this.#page = 0;
    this.#draw();
  }

  /**
   * Turns to the page of the last mark up to a position.
   * @param {number} at
   */
  follow(at) {
    this.#at = at;
    const index = Math.max(0, countUpTo(this.#marks, at) - 1);
    this.#turnTo(Math.floor(index / this.#pageLength));
    this.#highlight();
  }

  /** @param {number} page */
  #turnTo(page) {
    if (page === this.#page || page < 0 || page * this.#pageLength >= this.#marks.length) return;
    this.#page = page;
    this.#draw();
  }

  #draw() {
    const count = this.#marks.length;
    const first = this.#page * this.#pageLength;
    const end = Math.min(first + this.#pageLength, count);
    this.#items.replaceChildren(...this.#marks.slice(first, end).map(makeItem));
    this.#pager.hidden = count <= this.#pageLength;
    setText(this.#range, `${grouped(first + 1)}–${grouped(end)} of ${grouped(count)}`);
    // A button with the `disabled` attribute would lose the focus.
    this.#earlier.setAttribute("aria-disabled", String(first === 0));
    this.#later.setAttribute("aria-disabled", String(end === count));
    this.#highlight();
  }

  #highlight() {
    for (const link of this.#items.querySelectorAll("a")) {
      link.setAttribute("aria-current", String(Number(link.dataset.at) === this.#at));
    }
  }
}
