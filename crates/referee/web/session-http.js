// Requests to the referee. A proxy or a hotel's network may answer in its place, so an answer counts
// as the referee's own only if it has the protocol's shape.

/** Milliseconds to wait for the first byte, and then for the last. */
const ANSWER_TIME = 15_000;
const DOWNLOAD_TIME = 120_000;

/** The referee itself said no. */
export class Refused extends Error {
  /** @param {import("./session-line.js").Refusal} refusal */
  constructor(refusal) {
    super(refusal.message);
    this.refusal = refusal;
  }
}

/** Something else answered. The message says what. */
export class Intercepted extends Error {
  /** @param {string} cause */
  constructor(cause) {
    super(`the referee cannot be reached: ${cause}`);
  }
}

/** @type {(error: unknown, kind: string) => error is Refused} */
export const isRefusal = (error, kind) => error instanceof Refused && error.refusal.kind === kind;

/**
 * Words for a failed request, unless it simply got no answer.
 * @param {unknown} error
 */
export const causeOf = (error) =>
  error instanceof Refused || error instanceof Intercepted ? error.message : undefined;

/**
 * Gives the JSON of a successful answer, or null if it has none.
 * @param {URL | string} url
 * @param {(body: any, status: number) => boolean} isExpected Whether a referee would answer so.
 */
export async function ask(url, isExpected, method = "GET") {
  const patience = new AbortController();
  let timer = setTimeout(() => patience.abort(), ANSWER_TIME);
  try {
    const response = await fetch(url, { method, cache: "no-store", signal: patience.signal });
    clearTimeout(timer);
    timer = setTimeout(() => patience.abort(), DOWNLOAD_TIME);
    const body = await response.json().catch(() => null);
    if (response.ok && isExpected(body, response.status)) return body;
    if (response.ok) throw new Intercepted("another page, such as a sign-in, came in its place");
    if (body?.type === "error" && body.kind && body.message) throw new Refused(body);
    throw new Intercepted(`a proxy answers with HTTP status ${response.status}`);
  } finally {
    clearTimeout(timer);
  }
}
