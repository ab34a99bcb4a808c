// A command's options from declared keys, the same ones from which the playground makes its forms.
import { type Command, Option } from "commander";
import type * as z from "zod";
import { flagOf, itemOf, keysOf, takes, valueOf } from "../model/flags.ts";
import { type Key, wordsOf } from "../model/tree.ts";

function optionOf(name: string, key: Key): Option {
  const list = takes(key, "list");
  const item = itemOf(key) ?? key;
  const values = [
    ...(takes(item, "number") ? [key.unit ?? "number"] : []),
    ...(takes(item, "text") ? ["text"] : []),
    ...wordsOf(item),
  ];
  const help = [
    key.description!.replace(/^./, (first) => first.toLowerCase()),
    list ? "; may be repeated" : "",
    key.default === undefined ? "" : ` (default: ${String(key.default as string)})`,
  ];
  return new Option(`${flagOf(name)} <${values.join("|")}>`, help.join(""))
    .makeOptionMandatory(!key.optional && key.default === undefined)
    .argParser((text, earlier: unknown = []) =>
      list ? [...(earlier as unknown[]), valueOf(item, text)] : valueOf(key, text),
    );
}

/** Adds an option for each key. Those that are left out stay so, and the values are checked by whoever parses the keys. */
export function addKeyOptions(command: Command, schema: z.ZodObject): Command {
  for (const [name, key] of keysOf(schema)) command.addOption(optionOf(name, key));
  return command;
}

/** A summary's lines, with their values in one column. */
export function formatLines(lines: [label: string, value: string][]): string {
  const width = Math.max(...lines.map(([label]) => label.length)) + 2;
  return lines.map(([label, value]) => `${label.padEnd(width)}${value}`).join("\n");
}
