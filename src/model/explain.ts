import type * as z from "zod";
import { InputError, quote, suggest } from "../base/errors.ts";
import { type Key, allowedBy, groupsOf, isTree, keysWithin, lookUp, wordsOf } from "./tree.ts";

type Issue = z.core.$ZodIssue;

/** In a choice of forms, the fault of the form that the value was evidently meant to have. */
function innermost(issue: Issue): Issue {
  if (issue.code !== "invalid_union") return issue;
  const meant = issue.errors
    .map(likeliest)
    .find(
      (inner) =>
        inner.path.length > 0 ||
        !["invalid_type", "invalid_value", "invalid_union", "custom"].includes(inner.code),
    );
  return meant ? { ...meant, path: [...issue.path, ...meant.path] } : issue;
}

/** A misspelt key also shows as a missing one; the misspelling is the cause. */
function likeliest(issues: readonly Issue[]): Issue {
  return innermost(issues.find((issue) => issue.code === "unrecognized_keys") ?? issues[0]);
}

/** Where else a key of this name exists, for one that was put in the wrong group. */
function elsewhere(root: Key, scenario: unknown, name: string): string | undefined {
  const top = keysWithin(root, scenario)!;
  if (Object.hasOwn(top, name)) return name;
  const group = Object.keys(top).find((other) =>
    groupsOf(top[other]).some((keys) => Object.hasOwn(keys, name)),
  );
  return group && `${group}.${name}`;
}

/** The one message for a scenario that failed its schema. */
export function explainIssues(root: Key, scenario: unknown, issues: readonly Issue[]): InputError {
  const issue = likeliest(issues);
  const path = issue.path.map(String);
  const { key, value } = lookUp(root, scenario, path);
  const fault = (message: string): InputError => new InputError(message, path.join("."));

  if (issue.code === "unrecognized_keys") {
    const [name] = issue.keys;
    const siblings = [
      ...Object.keys((key && keysWithin(key, value)) ?? {}),
      ...(path.length === 0 ? ["sweep", "cases"] : []),
    ];
    const moved = elsewhere(root, scenario, name);
    path.push(name);
    return fault(
      `unknown key. ${moved ? `Did you mean ${quote(moved)}? Allowed here: ${siblings.join(", ")}.` : suggest(name, siblings)}`,
    );
  }
  const found = value === undefined ? "is missing" : `is ${value === null ? "empty" : quote(value)}`;
  const parent = lookUp(root, scenario, path.slice(0, -1));
  const types = path.at(-1) === "type" && parent.key && isTree(parent.value) ? groupsOf(parent.key) : [];
  const words = types.length > 0 ? types.flatMap((keys) => wordsOf(keys.type)) : wordsOf(key);
  if (types.length > 0 || key?.forms.every((form) => form.is === "word")) {
    return fault(`${found}. ${suggest(typeof value === "string" ? value : "", words.map(String))}`);
  }
  if (issue.code === "custom" || !key) return fault(`${found}: ${issue.message}`);
  if (typeof value === "string" && groupsOf(key).some((keys) => wordsOf(keys.type).includes(value)))
    return fault(`${found}, but must be written { type: ${value} }`);
  if ((issue.code === "too_small" || issue.code === "too_big") && Array.isArray(value)) {
    const bound = issue.code === "too_small" ? `least ${issue.minimum}` : `most ${issue.maximum}`;
    return fault(`has ${value.length} entries, but must have at ${bound}`);
  }
  const above = issue.code === "too_small" && issue.inclusive === false ? `, above ${issue.minimum}` : "";
  const below = issue.code === "too_big" && issue.inclusive === false ? `, below ${issue.maximum}` : "";
  return fault(`${found}, but must be ${allowedBy(key)}${above}${below}${key.unit ? ` (${key.unit})` : ""}`);
}
