// Numbers and times, written as the terminal writes them.

const LOCAL_TIME = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

/**
 * A whole number with commas between its thousands: `20,316`.
 * @param {number} number
 */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * A number of things: `1 move`, `1,404 moves`.
 * @param {number} count
 * @param {string} thing
 */
export function counted(count, thing) {
  return `${grouped(count)} ${thing}${count === 1 ? "" : "s"}`;
}

/**
 * A duration as a clock shows it: `12:41`, or `1:02:03` from an hour up.
 * @param {number} milliseconds
 */
export function clock(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/**
 * A moment in the reader's own zone: `Thu, 31 Dec 2026, 18:30 CET`.
 * @param {string} moment As RFC 3339.
 */
export function localTime(moment) {
  return LOCAL_TIME.format(Date.parse(moment));
}

/** @param {string} words A message as the referee writes it, with no capital or full stop. */
export function sentence(words) {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}
