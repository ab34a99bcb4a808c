// Scenarios and single values as YAML, of which JSON is a part.
import { YAMLError, parse } from "yaml";
import { InputError, quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { withChange } from "./edit.ts";
import { asScenario } from "./files.ts";
import { type Tree, isTree } from "../../model/tree.ts";

/** Refuses what only aliases can make: a value that contains itself. */
function checkDepth(value: unknown, name: string, depth = 0): void {
  if (depth > 32) throw new InputError(`${name}: is nested more than 32 deep, or contains itself`);
  if (typeof value === "object" && value)
    for (const child of Object.values(value)) checkDepth(child, name, depth + 1);
}

export function parseValue(text: string, name: string): unknown {
  let value: unknown;
  try {
    value = parse(text, { maxAliasCount: LIMITS.yamlAliases, merge: true, logLevel: "error" });
  } catch (error) {
    const line = error instanceof YAMLError && text.includes("\n") ? error.linePos?.[0].line : undefined;
    const problem = (error as Error).message.split(/ at line \d|\n/, 1)[0];
    throw new InputError(`${name}${line ? `, line ${line}` : ""}: ${problem}`);
  }
  checkDepth(value, name);
  return value;
}

/** The scenario in a YAML or JSON file, or in a saved result. */
export function parseScenario(text: string, name: string): Tree {
  const value = parseValue(text, name);
  const saved = isTree(value) && "format" in value && "rows" in value;
  return asScenario(saved ? value.scenario : value);
}

/** Applies one `path=value`, as `--set` does. */
export function withSetting(scenario: Tree, setting: string): Tree {
  const [, path, text] = /^([^=]+)=(.+)$/s.exec(setting) ?? [];
  if (!text?.trim())
    throw new InputError(`--set ${quote(setting)}: must be path=value, such as traffic.arrivalRate=150`);
  return withChange(scenario, path.trim(), parseValue(text, `--set ${path}`));
}
