// The binary under test, with a home and a scratch folder that last as long as the test file.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const BINARY = process.env.REPLAY2048_BINARY;
if (!BINARY) throw new Error("start the tests with tests/browser/run BINARY");

const scratch = mkdtempSync(join(tmpdir(), "replay2048-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export const ENVIRONMENT = { ...process.env, REPLAY2048_HOME: join(scratch, "home") };

let paths = 0;

/** Returns a new path in the scratch folder, ending in `name`. */
export function scratchPath(name) {
  return join(scratch, `${++paths}-${name}`);
}

/** The path of a file in `replays`, or of that folder. */
export function sample(name = "") {
  return fileURLToPath(new URL(`../../../replays/${name}`, import.meta.url));
}

/**
 * Returns the binary's output, and throws if it fails. It blocks any proxy in this process
 * meanwhile.
 */
export function run(args, input) {
  const options = { input, env: ENVIRONMENT, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return execFileSync(BINARY, args.map(String), options);
}

/** As `run`, for a command that prints one object with `--json`. */
export function runJson(args, input) {
  return JSON.parse(run([...args, "--json"], input));
}
