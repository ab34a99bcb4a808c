// Writes the scenario reference, the JSON Schema and the table of limits from their declarations: `npm run reference`.
// A test fails when the files in docs/ are out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format } from "prettier";
import * as z from "zod";
import type { Model } from "../src/model/model.ts";
import { type Key, allowedBy, groupsOf, rootKey, wordsOf } from "../src/model/tree.ts";
import { models } from "../src/study/models.ts";
import { limitRows } from "./limits.ts";

const table = (header: string[], body: string[][]): string =>
  [header, header.map(() => "-"), ...body]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

/** One line a key, by path, with the `type`s of its parent under which it exists. */
function linesOf(
  key: Key,
  path: string,
  lines = new Map<string, { cells: string[]; types: Set<string> }>(),
  types: string[] = [],
): typeof lines {
  const groups = groupsOf(key);
  const map = key.forms.find((form) => form.is === "map");
  if (path && !map && (groups.length === 0 || groups.length < key.forms.length || key.read)) {
    const fallback =
      key.default === undefined ? (key.optional ? "" : "required") : `\`${JSON.stringify(key.default)}\``;
    const instead = key.replaces
      ? `. Instead of ${key.replaces.map((name) => `\`${name}\``).join(", ")}`
      : "";
    const cells = [
      `\`${path}\``,
      fallback.length > 50 ? "see `init`" : fallback,
      key.unit ?? "",
      allowedBy(key),
      `${key.description ?? ""}${instead}`,
    ];
    const line = lines.get(String(cells)) ?? { cells, types: new Set() };
    types.forEach((type) => line.types.add(type));
    return lines.set(String(cells), line);
  }
  if (map && "item" in map) linesOf(map.item, `${path}.*`, lines);
  const allTypes = groups.flatMap((keys) => wordsOf(keys.type));
  if (allTypes.length > 0) {
    const typeKey: Key = {
      description: key.description,
      optional: key.optional,
      forms: allTypes.map((word) => ({ is: "word", word })),
    };
    linesOf(typeKey, `${path}.type`, lines, types);
  }
  for (const keys of groups) {
    const own = groups.length > 1 ? wordsOf(keys.type).map(String) : types;
    for (const [name, child] of Object.entries(keys))
      if (name !== "type") linesOf(child, path ? `${path}.${name}` : name, lines, own);
  }
  return lines;
}

function section(name: string, model: Model): string {
  const keys = [...linesOf(rootKey(model), "").values()].map(({ cells: [path, ...rest], types }) => [
    types.size > 0 ? `${path} (${[...types].join(", ")})` : path,
    ...rest,
  ]);
  const metrics = Object.entries(model.metrics).map(([metric, { unit = "", definition }]) => [
    `\`${metric}\``,
    unit,
    definition,
  ]);
  return [
    `## model: ${name}`,
    table(["Key", "Default", "Unit", "Allowed", "Meaning"], keys),
    table(["Metric", "Unit", "Definition"], metrics),
  ].join("\n\n");
}

function jsonSchema(model: Model): object {
  const { $schema: _, ...schema } = z.toJSONSchema(model.schema, {
    io: "input",
    unrepresentable: "any",
    target: "draft-7",
  });
  const sweep = {
    description: "Key paths, each with the values to run",
    type: "object",
    additionalProperties: { type: "array", minItems: 1 },
  };
  const cases = {
    description: "A CSV file of named cases, or a list of them, each with its name and values by key path",
    type: ["string", "array"],
    items: { type: "object", required: ["name"] },
  };
  const chosen = {
    description: "The names of the cases to run, if not all",
    type: ["string", "number", "array"],
  };
  return { ...schema, properties: { ...schema.properties, sweep, cases, case: chosen } };
}

export async function referenceFiles(): Promise<Record<string, string>> {
  const page = [
    "# Scenario reference",
    "Every key and metric of every model, generated from the schema by `npm run reference`. `*` stands for a scheme's label, and names in brackets are the types that have the key. [Scenarios and results](scenarios.md) explains the format.",
    ...Object.entries(models).map(([name, model]) => section(name, model)),
  ];
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "rachlab scenario",
    oneOf: Object.values(models).map(jsonSchema),
  };
  const limits = readFileSync("docs/limits.md", "utf8").replace(
    /(?<=<!-- generated: .* -->\n\n)(\|.*\n)+/,
    () => `${table(["Area", "What", "At most"], limitRows)}\n`,
  );
  return {
    "docs/limits.md": await format(limits, { parser: "markdown" }),
    "docs/reference.md": await format(page.join("\n\n"), { parser: "markdown" }),
    "docs/scenario.schema.json": await format(JSON.stringify(schema), { parser: "json", printWidth: 110 }),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(await referenceFiles())) writeFileSync(path, text);
}
