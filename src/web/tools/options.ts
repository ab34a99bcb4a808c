// A tool's options as fields, from the keys that declare the command's own.
import type * as z from "zod";
import { flagOf, itemOf, valueOf } from "../../model/flags.ts";
import { parseKeys } from "../../model/parse.ts";
import { titleOf } from "../../model/titles.ts";
import { type Key, rootKey } from "../../model/tree.ts";
import { type Part, html, set, uniqueId } from "../dom.ts";
import { sentenceOf } from "../draft/words.ts";
import { choicesOf } from "../form/outline.ts";

export interface Option {
  name: string;
  /** Where its text is kept. A method's keys are kept under the method, as in "belief.memory". */
  path: string;
  title: string;
  schema: z.ZodType;
  key: Key;
}

export function optionsOf(shape: Record<string, z.ZodType>, prefix = ""): Option[] {
  return Object.entries(shape).map(([name, schema]) => {
    const key = rootKey({ schema });
    return { name, path: prefix + name, title: titleOf(name, key), schema, key };
  });
}

/** An empty field is an option left out. A list has an entry on each line, so that an entry may hold spaces and commas. */
export function valueIn({ key }: Option, text = ""): unknown {
  if (text.trim() === "") return undefined;
  const item = itemOf(key);
  if (item) return text.match(/\S(.*\S)?/g)!.map((line) => valueOf(item, line));
  return choicesOf(key)?.find((choice) => JSON.stringify(choice) === text) ?? valueOf(key, text.trim());
}

/** What is wrong with an option's text, or "". */
export function faultIn(option: Option, text?: string): string {
  try {
    parseKeys(option.schema, valueIn(option, text));
    return "";
  } catch (error) {
    const { message, key } = error as Error & { key?: string };
    return key ? `Entry ${Number(key) + 1}${message.slice(key.length + 1)}` : sentenceOf(message);
  }
}

/** A message of the command, with the options that it names under their titles. Quoted text is the user's own. */
export function inTitles(text: string, options: Option[]): string {
  // A command takes a flag again for each entry of a list.
  return text.replace(/"[^"]*"|(--[a-z-]+)((?: \S+ \1(?= ))*)/g, (all, flag, more) => {
    const option = options.find(({ name }) => flagOf(name) === flag);
    return option ? `“${option.title}”${more.replaceAll(` ${flag}`, ",")}` : all;
  });
}

function controlOf({ key }: Option): HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement {
  const choices = choicesOf(key) as (string | boolean | null)[] | undefined;
  const usual = key.default as string | number | undefined;
  if (itemOf(key)) return html("textarea", { rows: 2, placeholder: "one on each line", spellcheck: "false" });
  if (!choices) {
    const placeholder = usual ?? (key.optional ? "not set" : "needed");
    return html("input", { type: "text", placeholder, spellcheck: "false", autocapitalize: "off" });
  }
  const entries = choices.map((choice) => {
    const name = typeof choice === "boolean" ? (choice ? "yes" : "no") : (choice ?? "not set");
    return html("option", { value: choice === (usual ?? null) ? "" : String(choice) }, name);
  });
  return html("select", {}, ...entries);
}

export interface Shown {
  text: string;
  fault: string;
}

export function createOption(option: Option, onChange: (text: string) => void): Part<Shown> {
  const { path, title, key } = option;
  const [id, helpId, faultId] = [uniqueId(), uniqueId(), uniqueId()];
  const fault = html("p", { class: "fault", id: faultId });
  const control = controlOf(option);
  set(control, {
    id,
    name: `tool.${path}`,
    "aria-describedby": `${helpId} ${faultId}`,
    // Were the fault to go only as the field is left, the button would move from under the pointer.
    oninput: () => (fault.textContent = ""),
    onchange: () => onChange(control.value),
  });
  const element = html(
    "div",
    { class: itemOf(key) ? "field wide" : "field" },
    html("label", { for: id }, title, key.unit && html("span", { class: "unit" }, ` ${key.unit}`)),
    control,
    fault,
    html("p", { class: "help", id: helpId }, key.description),
  );
  let before: string | undefined;
  function sync(shown: Shown): void {
    // What is being typed stays, unless the kept text itself has moved.
    if (shown.text !== before) control.value = before = shown.text;
    fault.textContent = shown.fault;
    set(control, { "aria-invalid": shown.fault !== "" && "true" });
  }
  return { element, sync };
}
