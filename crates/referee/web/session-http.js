// HTTP requests to the referee. A proxy or a hotel's network may respond in its place, so a
// response counts as the referee's own only if it has the protocol's shape.

/** Milliseconds to wait for the first byte, and then for the last. */
const ANSWER_TIMEOUT = 15_000;
const DOWNLOAD_TIMEOUT = 120_000;

/** The referee itself refused the request. */
export class Refused extends Error {
  /** @param {import("./session-connection.js").Refusal} refusal */
  constructor(refusal) {
    super(refusal.message);
    this.refusal = refusal;
  }
}

/** Something other than the referee responded. The message says what it was. */
export class Intercepted extends Error {
  /** @param {string} cause */
  constructor(cause) {
    super(`the referee cannot be reached: ${cause}`);
  }
}

/** @type {(error: unknown, kind: string) => error is Refused} */
export const isRefusal = (error, kind) => error instanceof Refused && error.refusal.kind === kind;

/**
 * Describes why a request failed. Returns undefined if there was simply no response.
 * @param {unknown} error
 */
export const causeOf = (error) =>
  error instanceof Refused || error instanceof Intercepted ? error.message : undefined;

/**
 * Makes a request, and returns the JSON of a successful response, or null if it has none.
 * @param {URL | string} url
 * @param {(body: any, status: number) => boolean} isExpected Whether the referee could have sent
 *   this.
 */
export async function requestJson(url, isExpected, method = "GET") {
  const controller = new AbortController();
  let timer = setTimeout(() => controller.abort(), ANSWER_TIMEOUT);
  try {
    const response = await fetch(url, { method, cache: "no-store", signal: controller.signal });
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), DOWNLOAD_TIMEOUT);
    const body = await response.json().catch(() => null);
    if (response.ok && isExpected(body, response.status)) return body;
    if (response.ok) throw new Intercepted("another page, such as a sign-in, came in its place");
    if (body?.type === "error" && body.kind && body.message) throw new Refused(body);
    throw new Intercepted(`a proxy answers with HTTP status ${response.status}`);
  } finally {
    clearTimeout(timer);
  }
}
