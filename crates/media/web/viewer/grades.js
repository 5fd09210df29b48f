// The list of a review's marks, with a button for each grade that counts them and filters the list.

import { make, setText } from "../dom.js";
import { grouped } from "../text.js";
import { MarkList } from "./list.js";
import { GRADES } from "./marks.js";

/** @typedef {import("./marks.js").Mark} Mark */

/**
 * More marks can arrive while the list is in use, so an update keeps its buttons, filter and page.
 */
export class GradedList {
  #parent;
  #group = make("div", { class: "grades", role: "group", "aria-label": "List only" });
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  /** @type {readonly Mark[]} */
  #all = [];
  /** @type {string | null} */
  #chosen = null;

  /** @param {HTMLElement} parent It is hidden while there are no marks. */
  constructor(parent) {
    this.#parent = parent;
    parent.append(this.#group);
    this.marks = new MarkList(parent, []);
  }

  /** @param {readonly Mark[]} marks In order. */
  show(marks) {
    this.#all = marks;
    this.#parent.hidden = marks.length === 0;
    for (const { grade = "" } of marks) if (!this.#buttons.has(grade)) this.#addButton(grade);
    for (const [grade, button] of this.#buttons) {
      setText(button, `${grade} ×${grouped(this.#graded(grade).length)}`);
    }
    this.marks.update(this.#graded(this.#chosen));
  }

  /** @param {string | null} grade */
  #graded(grade) {
    return this.#all.filter((mark) => grade === null || mark.grade === grade);
  }

  /** @param {string} grade */
  #addButton(grade) {
    const button = make("button", { "data-grade": grade, "aria-pressed": "false" });
    button.addEventListener("click", () => {
      this.#chosen = this.#chosen === grade ? null : grade;
      for (const [otherGrade, other] of this.#buttons) {
        other.setAttribute("aria-pressed", String(otherGrade === this.#chosen));
      }
      this.marks.replace(this.#graded(this.#chosen));
    });
    const milder = GRADES.slice(0, GRADES.indexOf(grade) + 1).findLast((known) =>
      this.#buttons.has(known),
    );
    this.#group.insertBefore(button, this.#buttons.get(milder ?? "") ?? null);
    this.#buttons.set(grade, button);
  }
}
