// A command's options from declared keys, the same ones from which the playground makes its forms.
import { type Command, Option } from "commander";
import type * as z from "zod";
import { InputError } from "../base/errors.ts";
import { type Key, groupsOf, rootKey, wordsOf } from "../model/tree.ts";

/** `falseAlarm` is --false-alarm. */
export const flagOf = (name: string): string =>
  `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const takes = (key: Key, form: string): boolean => key.forms.some(({ is }) => is === form);

/** Any text that is not a number stays text, for the key's own check to explain. */
function valueOf(key: Key, text: string): unknown {
  return takes(key, "number") && text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

function optionOf(name: string, key: Key): Option {
  const list = key.forms.find((form) => form.is === "list");
  const item = list && "item" in list ? list.item : key;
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
  for (const [name, key] of Object.entries(groupsOf(rootKey({ schema }))[0]))
    command.addOption(optionOf(name, key));
  return command;
}

/** Throws a fault in a key again, under the name of its option. */
export function inFlags(error: unknown, nameOf: (key: string) => string = flagOf): never {
  if (!(error instanceof InputError && error.key)) throw error;
  throw new InputError(`${nameOf(error.key)}${error.message.slice(error.key.length)}`);
}

/** A summary's lines, with their values in one column. */
export function formatLines(lines: [label: string, value: string][]): string {
  const width = Math.max(...lines.map(([label]) => label.length)) + 2;
  return lines.map(([label, value]) => `${label.padEnd(width)}${value}`).join("\n");
}
