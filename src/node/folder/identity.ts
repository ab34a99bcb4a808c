// Whether two scenarios are the same study.
import { InputError } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import { type Tree, isTree } from "../../model/tree.ts";
import { mapFileKeys } from "../../study/scenario/files.ts";
import { Study } from "../../study/study.ts";
import { type Fingerprints, fingerprintModules, holdsFunction } from "../modules.ts";
import { FOLDER_FORMAT } from "./checkpoints.ts";
import { digestOf } from "./digest.ts";
import type { StudyRecord } from "./record.ts";

async function digestWith(scenario: Tree, modules: Fingerprints, version: string): Promise<string> {
  const whole = await mapFileKeys(scenario, (text) => modules[text] ?? text);
  return digestOf(JSON.stringify([FOLDER_FORMAT, version, whole]));
}

/** A digest of all that decides the rows. It holds the contents of files, not their paths, so a project may move. */
export async function identityOf(scenario: Tree): Promise<string> {
  if (holdsFunction(scenario)) {
    throw new InputError(
      "a study that holds a function cannot be saved, as edits would go unseen; name a module instead",
    );
  }
  return digestWith(scenario, await fingerprintModules(scenario), VERSION);
}

/** The defaults that 0.1.0 stored as values, and that are now "auto". Only `barring.type` has that name and value. */
const NOW_AUTO: Tree = {
  backoffMs: 20,
  lateCollisions: false,
  cutoffS: 86_400,
  type: "none",
  breakpointM: 10,
  scatterersPerM2: 0.005,
  blockersPerM2: 0.002,
  blockerRadiusM: 2,
  arrivalRate: 500,
};

/** For `JSON.stringify`. Of an arrivals file, 0.1.0 stored the times alone. */
function asIn010(name: string, value: unknown): unknown {
  if (value === "auto" && Object.hasOwn(NOW_AUTO, name)) return NOW_AUTO[name];
  if (name === "farM" && value === "tight") return 170;
  return name === "file" && isTree(value) && !value.counts ? value.timesS : value;
}

/** A scenario as JSON without the paths of its modules, and those paths in order. */
async function splitModules(
  scenario: Tree,
  { version }: StudyRecord,
): Promise<{ json: string; paths: string[] }> {
  const paths: string[] = [];
  const rest = await mapFileKeys(scenario, (text, key) => (key.module ? `module ${paths.push(text)}` : text));
  return { json: JSON.stringify(rest, version === "0.1.0" ? asIn010 : undefined), paths };
}

/**
 * Whether `scenario` asks for the study whose result holds `stored`, whichever release wrote that.
 * Keys that were added since count at their defaults.
 */
export async function isSameStudy(scenario: Tree, stored: Tree, record: StudyRecord): Promise<boolean> {
  const now = await splitModules(scenario, record);
  let then: typeof now;
  try {
    then = await splitModules(new Study(stored).survey().scenario, record);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  if (then.json !== now.json) return false;
  if (now.paths.length === 0) return true;
  // Only the stored identity says what code the modules held, so it is worked out again with today's code.
  const code = await fingerprintModules(scenario);
  const modules = Object.fromEntries(then.paths.map((path, i) => [path, code[now.paths[i]]]));
  return (await digestWith(stored, modules, record.version)) === record.identity;
}
