// The modules that a scenario names: which code they hold, and loading exactly that code.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../base/errors.ts";
import type { Surroundings } from "../model/context.ts";
import type { Tree } from "../model/tree.ts";
import { mapFileKeys } from "../study/scenario/files.ts";
import { loadModule } from "./scenario.ts";

/** By path, a digest of each module's code. */
export type Fingerprints = Record<string, string>;

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]+)["']/g;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** Covers the module and all that it imports by relative path, wherever they lie. */
export async function fingerprintOf(path: string): Promise<string> {
  if (!isFile(path)) throw new InputError(`${path}: no such module`);
  const hash = (await import("node:crypto")).createHash("sha256");
  const files = new Set([realpathSync(path)]);
  for (const file of files) {
    const code = readFileSync(file, "latin1");
    hash.update(`${code.length}:${code}`);
    for (const [, name] of code.matchAll(RELATIVE_IMPORT)) {
      const bare = resolve(dirname(file), Buffer.from(name, "latin1").toString());
      const found = ["", ".js", ".json", "/index.js"].map((end) => bare + end).find(isFile);
      if (found) files.add(realpathSync(found));
    }
  }
  return hash.digest("hex");
}

export async function fingerprintModules(scenario: Tree): Promise<Fingerprints> {
  const fingerprints: Fingerprints = {};
  await mapFileKeys(
    scenario,
    async (path, key) => key.module && (fingerprints[path] ??= await fingerprintOf(path)),
  );
  return fingerprints;
}

export function holdsFunction(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "function";
  return Object.values(value).some(holdsFunction);
}

type Callback = (...args: unknown[]) => unknown;

/** A module's function, with errors that say where in the user's code they came from. */
async function loadLocated(path: string, query = ""): Promise<Callback> {
  const callback = (await loadModule(path, query)) as Callback;
  const fail = (thrown: unknown): never => {
    const line = (thrown as Error | undefined)?.stack?.split(`${pathToFileURL(path).href}${query}:`)[1];
    const place = line ? `${path}, line ${parseInt(line)}` : path;
    throw new Error(`${place}: ${String(thrown)}`, { cause: thrown });
  };
  return (...args) => {
    try {
      const answer = callback(...args);
      return answer instanceof Promise ? answer.catch(fail) : answer;
    } catch (thrown) {
      return fail(thrown);
    }
  };
}

/** A thread imports each file once and cannot forget it, so this is the code that it runs for good. */
const imported = new Map<
  string,
  { fingerprint: Promise<string>; callback: Promise<Callback>; copies: number }
>();

/** Nor can it forget a copy, and a module may hold large tables. */
const MOST_COPIES = 4;

/** Loads modules, and refuses to give any code but that which `expected` describes. */
export function moduleLoader(expected: Fingerprints): NonNullable<Surroundings["loadModule"]> {
  return async (path, { copy } = { copy: false }) => {
    const module = imported.get(path) ?? {
      fingerprint: fingerprintOf(path),
      callback: loadLocated(path),
      copies: 0,
    };
    imported.set(path, module);
    const [fingerprint, callback] = await Promise.all([module.fingerprint, module.callback]);
    if (fingerprint !== expected[path])
      throw new InputError(
        `${path}: was edited while in use; start again, so that one version gives all rows`,
      );
    if (!copy || ++module.copies > MOST_COPIES) return callback;
    // A study goes on if its module has been edited since, or cannot be loaded twice.
    try {
      if ((await fingerprintOf(path)) !== fingerprint) return callback;
      return await loadLocated(path, `?copy=${module.copies}`);
    } catch {
      return callback;
    }
  };
}
