// Scenarios and single values as YAML, of which JSON is a part.
import { YAMLError, YAMLParseError, parseAllDocuments } from "yaml";
import { InputError, quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Key, type Tree, checkDepth, isTree } from "../../model/tree.ts";
import { joinText } from "../../tables/decode.ts";
import { withChange } from "./edit.ts";
import { asScenario, placeOf } from "./files.ts";
import { checkThousands } from "./thousands.ts";
import { checkNodes } from "./yaml-nodes.ts";

/** How a saved result begins, and where its rows do. */
const RESULT_START = /^\{\s+"format":/;
const ROWS_START = /,\r?\n {2}"rows": \[/;

/** The YAML library's faults, by how they begin, in words for someone who has not read its specification. */
const PLAIN_FAULTS: [RegExp, string][] = [
  [/^Flow sequence.* end with a \]/, "a list that opens with [ must end with a ]"],
  [/^Flow map.* end with a \}/, "a group that opens with { must end with a }"],
  [/^Missing closing/, "a quotation mark is not closed"],
  [/^Missing , /, "a comma is missing between two entries"],
  [/^Unexpected , /, "there is a comma with no entry before it"],
  [/^Tabs/, "a line is indented with a tab; use spaces"],
  [
    /^Nested mappings|^Implicit|^All \w+ items/,
    "each key needs its own line, in line with its neighbours, and a colon and a space after it",
  ],
];

function plainFault(error: Error): string {
  // Our own checks have these codes.
  if (!(error instanceof YAMLError) || error.code === "IMPOSSIBLE" || error.code === "MULTIPLE_DOCS")
    return error.message;
  const known = PLAIN_FAULTS.find(([start]) => start.test(error.message));
  return (
    known?.[1] ??
    "cannot be read; check its brackets and commas, and put quotation marks round text with signs in it"
  );
}

/** The line at `offset`, for a message. Characters that look like a space or like nothing are spelt out. */
function describeLine(text: string, offset: number): [number, string] {
  const number = text.slice(0, offset).split("\n").length;
  const line = quote(text.split("\n", number).at(-1));
  return [
    number,
    line.replace(
      /(?! )[\p{Z}\p{Cf}]/gu,
      (odd) => `<U+${odd.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}>`,
    ),
  ];
}

/** Where a value is to go: at a key path of a scenario. */
interface Target {
  scenario: Tree;
  path: string;
}

/** The key under `names` in a value, which is a whole scenario if it has no target. */
function keyWithin(value: unknown, target: Target | undefined, names: string[]): Key | undefined {
  try {
    const scenario = target ? withChange(target.scenario, target.path, value) : asScenario(value);
    return placeOf(
      scenario,
      [target?.path ?? [], names]
        .flat()
        .join(".")
        .replace(/^sweep\./, ""),
    ).key;
  } catch {
    // The fault in the model or path has its own message, when the scenario is checked.
    return undefined;
  }
}

function parseYaml(given: string, name: string, target?: Target): unknown {
  const text = given.replace(/\r\n?/g, "\n");
  try {
    const documents = parseAllDocuments(text, {
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: "error",
    });
    // Text that begins with % holds no document, and only draws a warning.
    const [fault] = "empty" in documents ? documents.warnings : documents.flatMap(({ errors }) => errors);
    if (fault) throw fault;
    // A "---" with nothing after it begins an empty document.
    const [document, second] = documents.filter(({ contents }) => contents!.range[1] > contents!.range[0]);
    if (!document) return null;
    if (second) {
      const message =
        "a second scenario begins here; give each its own file, or remove the line between them";
      throw new YAMLParseError([second.range[0], second.range[1]], "MULTIPLE_DOCS", message);
    }
    checkNodes(document.contents);
    const value: unknown = document.toJS({ maxAliasCount: -1 });
    checkThousands(document, text, (names) => keyWithin(value, target, names));
    return value;
  } catch (error) {
    const message = plainFault(error as Error);
    if (!(error instanceof YAMLError && text.includes("\n"))) throw new InputError(`${name}: ${message}`);
    const [number, line] = describeLine(text, error.pos[0]);
    throw new InputError(`${name}, line ${number}: ${message}. The line is ${line}`);
  }
}

function parseLongJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const fault = /^\s*\{/.test(text) ? ` (${(error as Error).message})` : "";
    throw new InputError(
      `${name}: is not JSON${fault}, and YAML may be at most ${LIMITS.yamlBytes / 2 ** 20} MB; keep long lists in files of their own`,
    );
  }
}

export function parseValue(text: string, name: string, target?: Target): unknown {
  const value = text.length > LIMITS.yamlBytes ? parseLongJson(text, name) : parseYaml(text, name, target);
  checkDepth(value, name);
  return value;
}

/** The scenario in a YAML or JSON file, or in a saved result. */
export function parseScenario(text: string, name: string): Tree {
  const value = parseValue(text, name);
  if (value === null) throw new InputError(`${name}: is empty, but must have a line such as "model: beam"`);
  const saved = isTree(value) && "format" in value && "rows" in value;
  return asScenario(saved ? value.scenario : value);
}

/** Leaves out the rows of a saved result, which may be far longer than a string can be. */
async function* withoutRows(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let isResult: boolean | undefined;
  let held = "";
  for await (const piece of pieces) {
    isResult ??= RESULT_START.test(piece);
    held += piece;
    const rows = isResult ? held.search(ROWS_START) : -1;
    if (rows >= 0) return yield `${held.slice(0, rows)}, "rows": []}`;
    // The end is held back, as it may be the first part of `ROWS_START`.
    yield held.slice(0, -20);
    held = held.slice(-20);
  }
  yield held;
}

/** As `parseScenario`, from the pieces of a file. */
export async function readScenarioText(pieces: AsyncIterable<string>, name: string): Promise<Tree> {
  return parseScenario(await joinText(withoutRows(pieces), name, LIMITS.scenarioBytes), name);
}

/** Applies one `path=value`, as `--set` does. */
export function withSetting(scenario: Tree, setting: string): Tree {
  const [, path, text] = /^([^=]+)=(.+)$/s.exec(setting) ?? [];
  if (!text?.trim())
    throw new InputError(`--set ${quote(setting)}: must be path=value, such as traffic.arrivalRate=150`);
  const target = { scenario, path: path.trim() };
  return withChange(scenario, target.path, parseValue(text, `--set ${path}`, target));
}
