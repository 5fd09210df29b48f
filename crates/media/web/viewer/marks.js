// Positions worth a visit: milestones, bookmarks and the moves that a review marks.

/**
 * @typedef {object} Mark
 * @property {"milestone" | "bookmark" | "review"} kind
 * @property {number} at The position, which for a review's mark is the one before the move.
 * @property {string} title
 * @property {string} text
 * @property {number} [exponent] A milestone's tile.
 * @property {string} [grade] A review's word for the move.
 * @property {{played: number, best: number}} [choice] Directions, where another was better.
 * @property {import("./review-marks.js").MarkedMove} [move] What a review says of the move.
 */

/**
 * The known grades, with the worst last. A review may also have grades that are not listed here.
 */
export const GRADES = ["inaccuracy", "mistake", "blunder"];

/**
 * How many marks lie at or before a position.
 * @param {readonly Mark[]} marks In order.
 * @param {number} at
 */
export function countUpTo(marks, at) {
  let [low, high] = [0, marks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (marks[middle].at <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Marks {
  /** @type {Mark[]} */
  #all = [];

  /** @param {readonly Mark[]} marks */
  add(marks) {
    this.#all = this.#all.concat(marks).sort((one, other) => one.at - other.at);
  }

  /** @param {readonly Mark[]} marks They replace the review's earlier marks. */
  setReviewed(marks) {
    this.#all = this.#all.filter((mark) => mark.kind !== "review");
    this.add(marks);
  }

  /**
   * The marks from position `first` to `last`, both included.
   * @param {number} first
   * @param {number} last
   */
  between(first, last = first) {
    return this.#all.slice(countUpTo(this.#all, first - 1), countUpTo(this.#all, last));
  }

  /**
   * @param {number} at
   * @returns {Mark | undefined}
   */
  before(at) {
    return this.#all[countUpTo(this.#all, at - 1) - 1];
  }

  /**
   * @param {number} at
   * @returns {Mark | undefined}
   */
  after(at) {
    return this.#all[countUpTo(this.#all, at)];
  }
}
