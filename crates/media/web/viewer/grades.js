// Buttons that count a review's marks by grade, and narrow its list to one.

import { make } from "../dom.js";
import { grouped } from "../text.js";
import { GRADES } from "./marks.js";

/**
 * @param {readonly import("./marks.js").Mark[]} marks
 * @param {import("./list.js").MarkList} list
 */
export function makeGradeButtons(marks, list) {
  const grades = [...new Set(marks.map((mark) => mark.grade ?? ""))];
  grades.sort((one, other) => GRADES.indexOf(other) - GRADES.indexOf(one));
  const buttons = grades.map((grade) => {
    const graded = marks.filter((mark) => mark.grade === grade);
    const attributes = { "data-grade": grade, "aria-pressed": "false" };
    const button = make("button", attributes, `${grade} ×${grouped(graded.length)}`);
    button.addEventListener("click", () => {
      const narrows = button.getAttribute("aria-pressed") === "false";
      for (const it of buttons) it.setAttribute("aria-pressed", String(narrows && it === button));
      list.replace(narrows ? graded : marks);
    });
    return button;
  });
  return make("div", { class: "grades", role: "group", "aria-label": "List only" }, ...buttons);
}
