// Reading a page's text.

import { until } from "./waiting.js";

export function textOf(page, selector) {
  return page.$eval(selector, (element) => element.textContent);
}

/** Waits until the element's text has these words in it. */
export function untilText(page, selector, words) {
  const has = (selector, words) => document.querySelector(selector).textContent.includes(words);
  return until(page, has, selector, words);
}
