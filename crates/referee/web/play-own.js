// What a contest's page says of its viewer. It is kept up to date with the standings, so it also knows
// what they have done on other devices.

/**
 * @typedef {object} Own
 * @property {string} [obstacle] Why they cannot play.
 * @property {string} [disqualified] Set if they are.
 * @property {string} [underWay] Set if they have an attempt under way.
 * @property {string} [result] Their score or time, as the standings would show it.
 * @property {string} [game] The link to their best game, from the front page.
 */

const facts = () => document.getElementById("own")?.dataset ?? {};

/**
 * @param {import("./session-storage.js").Player} player
 * @returns {Own | undefined} It is undefined if the page is not about this player.
 */
export const ownEntry = ({ name }) => (facts().player === name ? facts() : undefined);

/** Call this when a game starts, since the standings are not refreshed while it fills the screen. */
export const forgetOwnEntry = () => delete facts().player;

/** `guest` or `stranger`, if the viewer could become a member just by taking a name. */
export const nameless = () => facts().nameless;
