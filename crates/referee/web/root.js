// Where the site is, which may be below a path of its host.

/** The front page's address. Every script is in `assets/DIGEST/` below it. */
export const ROOT = new URL("../../", import.meta.url);
