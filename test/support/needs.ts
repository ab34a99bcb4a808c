import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "uvu";

/** The full path of the first of these programs on PATH, if any. */
export function findProgram(...names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

/** `test` where `available`. Elsewhere each test is named as skipped, and in CI it fails. */
export function testNeeding(what: string, available: unknown) {
  if (available) return test;
  return (name: string, _body: () => Promise<void>) => {
    if (!process.env.CI) return console.log(`skipped: ${name} (needs ${what})`);
    test(name, () => {
      throw new Error(`needs ${what}, and CI may not skip tests`);
    });
  };
}

/** `test` for a long run that the checked build may leave out, since shorter ones reach the same code. */
export const longTest = process.execArgv.includes("--conditions=rachlab-checked") ? () => {} : test;
