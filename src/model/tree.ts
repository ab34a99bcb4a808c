// A model's schema as a plain tree, for everything that must look at keys rather than check values.
import type * as z from "zod";
import { remembered } from "../base/remembered.ts";
import { InputError } from "../base/errors.ts";
import type { KeyInfo } from "./keys.ts";

/** One of the forms that a key's value may take. */
export type Form =
  | { is: "number"; min: number; max: number; whole: boolean }
  | { is: "flag" | "text" | "other" }
  | { is: "word"; word: unknown }
  | { is: "list" | "map"; item: Key }
  | { is: "group"; keys: Record<string, Key> };

export interface Key extends KeyInfo {
  description?: string;
  default?: unknown;
  optional?: boolean;
  forms: Form[];
}

export type Tree = Record<string, unknown>;

export function isTree(value: unknown): value is Tree {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Refuses a value that is too deep to walk, or that contains itself. */
export function checkDepth(value: unknown, name: string, depth = 0): void {
  if (depth > 32) throw new InputError(`${name}: is nested more than 32 deep, or contains itself`);
  if (typeof value === "object" && value)
    for (const child of Object.values(value)) checkDepth(child, name, depth + 1);
}

function structureOf(type: z.core.$ZodType): Key {
  const def = (type as z.core.$ZodTypes)._zod.def;
  switch (def.type) {
    case "default":
    case "prefault":
      return { ...keyOf(def.innerType), default: def.defaultValue };
    case "optional":
      return { ...keyOf(def.innerType), optional: true };
    case "pipe":
      return keyOf(def.in._zod.def.type === "transform" ? def.out : def.in);
    case "union": {
      const options = def.options.map(keyOf);
      const { read, module } = options.find((option) => option.read ?? option.module) ?? {};
      return { read, module, forms: options.flatMap((option) => option.forms) };
    }
    case "number": {
      const { minValue, maxValue, isInt } = type as z.ZodNumber;
      return {
        forms: [{ is: "number", min: minValue ?? -Infinity, max: maxValue ?? Infinity, whole: isInt }],
      };
    }
    case "boolean":
      return { forms: [{ is: "flag" }] };
    case "string":
      return { forms: [{ is: "text" }] };
    case "literal":
    case "enum":
      return { forms: [...type._zod.values!].map((word) => ({ is: "word", word })) };
    case "array":
      return { forms: [{ is: "list", item: keyOf(def.element) }] };
    case "record":
      return { forms: [{ is: "map", item: keyOf(def.valueType) }] };
    case "object": {
      const keys = Object.entries(def.shape).map(([name, child]) => [name, keyOf(child)]);
      return { forms: [{ is: "group", keys: Object.fromEntries(keys) }] };
    }
    default:
      return { forms: [{ is: "other" }] };
  }
}

function keyOf(type: z.core.$ZodType): Key {
  return { ...structureOf(type), ...(type as z.ZodType).meta() };
}

const rootOf = remembered(keyOf);

export function rootKey({ schema }: { schema: z.ZodType }): Key {
  return rootOf(schema);
}

export function wordsOf(key: Key | undefined): unknown[] {
  return key?.forms.flatMap((form) => (form.is === "word" ? [form.word] : [])) ?? [];
}

/** The groups that a key can be: one, or one for each `type`. It runs for each group of each point, where `flatMap` is slow. */
export function groupsOf(key: Key): Record<string, Key>[] {
  return key.forms.filter((form) => form.is === "group").map(({ keys }) => keys);
}

/** The keys inside a group. Where there is a choice of groups, the value's `type` picks one. */
export function keysWithin(key: Key, value: unknown): Record<string, Key> | undefined {
  const groups = groupsOf(key);
  if (groups.length === 1) return groups[0];
  const type = isTree(value) ? value.type : undefined;
  return groups.find((keys) => (type === undefined ? keys.type?.default : wordsOf(keys.type).includes(type)));
}

/** The key of the entry `name` of `value`, which is a value of `key`. */
export function childKey(key: Key, value: unknown, name: string): Key | undefined {
  const holder = key.forms.find((form) => form.is === (Array.isArray(value) ? "list" : "map"));
  if (holder && "item" in holder) return holder.item;
  const keys = keysWithin(key, value);
  return keys && Object.hasOwn(keys, name) ? keys[name] : undefined;
}

/** The key at a path of a scenario, and the value given for it. */
export function lookUp(root: Key, scenario: unknown, path: readonly string[]): { key?: Key; value: unknown } {
  let [key, value]: [Key | undefined, unknown] = [root, scenario];
  for (const name of path) {
    value ??= key?.default;
    key = key && childKey(key, value, name);
    value =
      typeof value === "object" && value && Object.hasOwn(value, name) ? (value as Tree)[name] : undefined;
  }
  return { key, value };
}

function describeForm(form: Form): string | undefined {
  switch (form.is) {
    case "number": {
      const bounded = form.min > -Number.MAX_SAFE_INTEGER && form.max < Infinity;
      return `a ${form.whole ? "whole " : ""}number${bounded ? ` from ${form.min} to ${form.max}` : ""}`;
    }
    case "word":
      return JSON.stringify(form.word);
    case "list":
      return groupsOf(form.item).length > 0 ? "a list" : `a list, each entry ${allowedBy(form.item)}`;
    default:
      return {
        flag: "true or false",
        text: "text",
        map: "a group of keys",
        group: "a group of keys",
        other: undefined,
      }[form.is];
  }
}

/** What a key accepts, in words: `a number from 0 to 1 or "auto"`. */
export function allowedBy(key: Key): string {
  if (key.module) return "the path of a JavaScript module";
  const forms = key.forms.filter((form) => !(key.read && form.is === "text")).map(describeForm);
  const phrases = new Set([...forms, key.read && "a file name"].filter((phrase) => phrase !== undefined));
  return [...phrases].join(" or ") || "a value of the documented form";
}
