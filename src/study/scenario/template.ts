// A scenario as commented YAML, for a user to start from.
import { Document, type Node, type Scalar, isMap, isScalar, isSeq, stringify, visit } from "yaml";
import type { BaseScenario, KeyFacts } from "../../model/model.ts";
import { modelNamed } from "../models.ts";
import { type Key, type Tree, allowedBy, childKey, isTree, keysWithin, rootKey } from "../../model/tree.ts";

function describe(key: Key): string {
  const choices =
    key.forms.length > 1 && !key.forms.some((form) => form.is === "group") ? `; ${allowedBy(key)}` : "";
  return `${key.description ?? ""}${key.unit ? ` (${key.unit})` : ""}${choices}`.replace(/^; /, "");
}

type FactsAt = (path: string[]) => KeyFacts | undefined;

/** The comment for a key that was left out, if it is worth showing: one that could replace others, or has a value in force. */
function offer(name: string, key: Key, facts: KeyFacts | undefined): string[] {
  if (facts?.unused) return [];
  if (key.replaces) return [` ${name}: ${describe(key)}; instead of ${key.replaces.join(", ")}`];
  if (facts?.value === undefined) return [];
  const value = stringify(facts.value, {
    collectionStyle: "flow",
    lineWidth: 0,
    flowCollectionPadding: false,
  }).trim();
  return [` ${name}: ${value} # ${key.description}${key.unit ? ` (${key.unit})` : ""}`];
}

function annotate(node: unknown, key: Key, value: Tree, path: string[], factsAt: FactsAt): void {
  if (!isMap<Scalar<string>, Node>(node)) return;
  for (const pair of node.items) {
    const name = pair.key.value;
    const child = childKey(key, value, name);
    if (!child || !pair.value) continue;
    const comment = describe(child) && ` ${describe(child)}`;
    if (isMap(pair.value) && pair.value.items.length > 0) {
      pair.key.commentBefore = comment;
      annotate(pair.value, child, value[name] as Tree, [...path, name], factsAt);
    } else if (name !== "type") {
      pair.value.comment = comment;
    }
  }
  node.comment = Object.entries(keysWithin(key, value) ?? {})
    .flatMap(([name, other]) => (name in value ? [] : offer(name, other, factsAt([...path, name]))))
    .join("\n");
}

/** `scenario` has its defaults filled in. Given its first `point`, keys that are left out are offered with their values in force. */
export function formatScenario(scenario: Tree, heading?: string, point?: BaseScenario): string {
  const document = new Document(scenario, { aliasDuplicateObjects: false });
  visit(document, {
    Seq: (_, list) => void (list.flow = list.items.every((item) => isScalar(item) || isSeq(item))),
  });
  const model = modelNamed(scenario.model);
  // A scheme's own keys only repeat the scenario's, so they are not offered.
  annotate(document.contents, rootKey(model), scenario, [], (path) =>
    path[0] === "schemes" ? undefined : point && model.keyFacts?.(point, path),
  );
  if (isMap<Scalar<string>>(document.contents)) {
    for (const { key } of document.contents.items) key.spaceBefore = isTree(scenario[key.value]);
  }
  document.commentBefore = heading ? ` ${heading}` : null;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
