// What the engine expects of each of the four directions: as a table, and at a glance. The figures
// have the digits that the terminal gives them.

import { make } from "./dom.js";
import { DIRECTIONS, DIRECTION_NAMES } from "./slide.js";
import { grouped } from "./text.js";

/**
 * @typedef {object} Outlook
 * @property {string} direction
 * @property {boolean} legal
 * @property {number | null} chance
 * @property {number | null} points
 * @property {number | null} risk
 *
 * @typedef {object} Assessment A board, or a move of a review.
 * @property {Outlook[]} directions
 * @property {string | null} best
 * @property {boolean} exact
 * @property {number | null} next_tile
 *
 * @typedef {{name: string, brief: string, of: (outlook: Outlook) => string}} Figure
 */

const ARROWS = "↑→↓←";
/** A smaller estimate of points says only that the game is nearly over. */
export const MIN_ESTIMATE = 100;
/** How many moves ahead a risk looks. */
export const RISK_MOVES = 5;

/** @param {number} chance */
function percent(chance) {
  const whole = Math.round(100 * chance);
  if (whole === 0 && chance > 0) return "<1%";
  return whole === 100 && chance < 1 ? ">99%" : `${whole}%`;
}

/**
 * @param {number} points
 * @param {boolean} isExact
 */
function pointsText(points, isExact) {
  if (isExact && points >= 0.05 && points < 0.95) return points.toFixed(1);
  return !isExact && points < MIN_ESTIMATE ? `<${MIN_ESTIMATE}` : grouped(Math.round(points));
}

/**
 * The figures that an assessment has, with the one that players think in first.
 * @param {Assessment} assessment
 * @returns {Figure[]}
 */
function figuresOf({ directions, exact, next_tile }) {
  /** @type {(key: "chance" | "points" | "risk", name: string, brief: string, show: typeof percent) => Figure[]} */
  const figure = (key, name, brief, show) =>
    directions.some((outlook) => outlook[key] !== null)
      ? [{ name, brief, of: (outlook) => (outlook.legal ? show(outlook[key] ?? 0) : "–") }]
      : [];
  return [
    ...figure("chance", `Chance of ${next_tile}`, `for ${next_tile}`, percent),
    ...figure("points", "Points to come", "points", (points) => pointsText(points, exact)),
    ...figure("risk", `Risk in ${RISK_MOVES} moves`, "risk", percent),
  ];
}

/**
 * @param {Outlook} outlook
 * @param {Assessment} assessment
 * @param {string} [played]
 */
function rolesOf({ direction }, { best }, played) {
  return [direction === best && "best", direction === played && "played"].filter(Boolean);
}

/**
 * @param {Assessment} assessment
 * @param {string} [played] The letter of the move that was made.
 */
export function outlookTable(assessment, played) {
  const figures = figuresOf(assessment);
  const names = ["Move", ...figures.map(({ name }) => name)];
  const rows = assessment.directions.map((outlook) => {
    const direction = DIRECTIONS.indexOf(outlook.direction);
    const roles = rolesOf(outlook, assessment, played);
    const name = `${ARROWS[direction]} ${DIRECTION_NAMES[direction]} `;
    const heading = make("th", { scope: "row" }, name, make("small", {}, roles.join(", ")));
    const cells = figures.map((figure) => make("td", {}, figure.of(outlook)));
    return make("tr", { class: roles.join(" ") }, heading, ...cells);
  });
  const head = make("tr", {}, ...names.map((name) => make("th", { scope: "col" }, name)));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows));
}

/**
 * A box for each direction, with its leading figure. With no assessment, the boxes have none.
 * @param {Assessment | null} assessment
 * @param {string} [played]
 */
export function outlookBoxes(assessment, played) {
  const [figure] = assessment ? figuresOf(assessment) : [];
  return [3, 0, 2, 1].map((direction) => {
    const outlook = assessment?.directions[direction];
    if (!assessment || !outlook?.legal || !figure) return make("span", {}, ARROWS[direction]);
    // The arrow has a line of its own, since beside ">99%" it would seem to have two heads.
    const lines = [ARROWS[direction], figure.of(outlook)].map((text) => make("b", {}, text));
    const roles = rolesOf(outlook, assessment, played).join(" ");
    return make("span", { class: roles, title: roles }, ...lines, make("small", {}, figure.brief));
  });
}
