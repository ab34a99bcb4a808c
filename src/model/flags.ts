// Declared keys as a command's options. The command line and the playground's tools name and read them alike.
import type * as z from "zod";
import { InputError } from "../base/errors.ts";
import { type Key, groupsOf, rootKey } from "./tree.ts";

export const keysOf = (schema: z.ZodType): [name: string, key: Key][] =>
  Object.entries(groupsOf(rootKey({ schema }))[0]);

/** `falseAlarm` is --false-alarm, and a method's `method.window` is --set window. */
export function flagOf(path: string): string {
  const [name, within] = path.split(".");
  if (name === "method" && within && within !== "type") return `--set ${within}`;
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export const takes = (key: Key, form: string): boolean => key.forms.some(({ is }) => is === form);

/** The key of a list's entries, if this key is a list. */
export function itemOf(key: Key): Key | undefined {
  const list = key.forms.find((form) => form.is === "list");
  return list && "item" in list ? list.item : undefined;
}

/** Any text that is not a number stays text, for the key's own check to explain. */
export function valueOf(key: Key, text: string): unknown {
  return takes(key, "number") && text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Throws a fault in a key again, under the name of its option. */
export function inFlags(error: unknown): never {
  if (!(error instanceof InputError && error.key)) throw error;
  throw new InputError(`${flagOf(error.key)}${error.message.slice(error.key.length)}`);
}
