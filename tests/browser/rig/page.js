// Reading a page, and following its links.

import { until } from "./waiting.js";

export function textOf(page, selector) {
  return page.$eval(selector, (element) => element.textContent);
}

/** Waits until the element's text has these words in it. */
export function untilText(page, selector, words) {
  const has = (selector, words) => document.querySelector(selector).textContent.includes(words);
  return until(page, has, selector, words);
}

/** The number in each cell of a board, row after row. */
export function tilesOf(page, board = "#board") {
  return page.$$eval(`${board} .cell`, (cells) =>
    cells.map((cell) => Number(cell.querySelector(".tile:not(.leaving)")?.textContent ?? 0)),
  );
}

/** The HTML of those elements that are not wholly on the screen. */
export function outOfSight(page, selector) {
  return page.$$eval(selector, (elements) =>
    elements
      .filter((element) => {
        const { left, top, right, bottom, height } = element.getBoundingClientRect();
        return height === 0 || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
      })
      .map((element) => element.outerHTML),
  );
}

/** Clicks something that loads a page, and waits for that. */
export function follow(page, selector) {
  return Promise.all([page.waitForNavigation(), page.click(selector)]);
}
