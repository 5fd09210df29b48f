// Waiting for conditions, never for a fixed time.

import { setTimeout as sleep } from "node:timers/promises";

/** This timeout is only there to end a hang. No wait is expected to come near it. */
export const PATIENCE_MILLISECONDS = Number(process.env.PATIENCE_MILLISECONDS ?? 60_000);

/** Calls `condition` until it returns something truthy without throwing, and returns that. */
export async function eventually(condition, description = condition) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    let cause;
    try {
      const result = await condition();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`never came true: ${description}`, { cause });
    await sleep(25);
  }
}

/**
 * Like `eventually`, for a function that runs inside the page. It keeps waiting across navigations.
 */
export function until(page, condition, ...values) {
  const call = `(${condition})(...${JSON.stringify(values)})`;
  const isTrue = () => page.evaluate(`(async () => Boolean(await ${call}))()`);
  return eventually(isTrue, call);
}
