// A tool's options, from the keys that also make its command's flags.
import type * as z from "zod";
import { flagOf, itemOf, keysOf, takes, valueOf } from "../../model/flags.ts";
import { titleOf } from "../../model/titles.ts";
import { type Key, type Tree, wordsOf } from "../../model/tree.ts";
import { html, set } from "../dom.ts";
import { option } from "./tool.ts";

export interface KeyOptions {
  elements: HTMLElement[];
  /** What was entered. An empty box leaves its key out. */
  values: () => Tree;
}

/** As in a shell, spaces part the entries of a list, and quotation marks keep one together. */
function entriesOf(text: string): string[] {
  return Array.from(text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), (match) => match[1] ?? match[2] ?? match[0]);
}

function controlOf(key: Key, start = ""): { element: HTMLElement; value: () => unknown } {
  if (takes(key, "flag")) {
    const element = html("input", { type: "checkbox", role: "switch", checked: key.default === true });
    return { element, value: () => element.checked };
  }
  if (key.forms.every(({ is }) => is === "word")) {
    const choices = wordsOf(key).map((word) =>
      html("option", { selected: word === key.default }, String(word)),
    );
    const element = html("select", {}, ...choices);
    return { element, value: () => element.value };
  }
  const placeholder = String((key.default as string | undefined) ?? "not set");
  const element = html("input", { type: "text", value: start, placeholder });
  const item = itemOf(key);
  function value(): unknown {
    const text = element.value.trim();
    if (text === "") return undefined;
    return item ? entriesOf(text).map((entry) => valueOf(item, entry)) : valueOf(key, text);
  }
  return { element, value };
}

/** `within` is the path of the schema's keys, and `starts` has the text that some boxes start with. */
export function keyOptions(
  schema: z.ZodType,
  { within = "", starts = {} }: { within?: string; starts?: Record<string, string> } = {},
): KeyOptions {
  const controls = keysOf(schema)
    .filter(([name]) => name !== "type")
    .map(([name, key]) => ({ name, key, ...controlOf(key, starts[name]) }));
  return {
    elements: controls.map(({ name, key, element }) =>
      set(option(`${titleOf(name, key)} (${flagOf(within + name)})`, element), { title: key.description }),
    ),
    values: () =>
      Object.fromEntries(
        controls.map(({ name, value }) => [name, value()]).filter(([, value]) => value !== undefined),
      ),
  };
}
