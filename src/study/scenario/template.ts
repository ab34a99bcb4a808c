// A scenario as commented YAML, for a user to start from.
import { Document, type Node, type Scalar, isMap, isScalar, isSeq, visit } from "yaml";
import { modelNamed } from "../models.ts";
import { type Key, type Tree, allowedBy, childKey, isTree, keysWithin, rootKey } from "../../model/tree.ts";

function describe(key: Key): string {
  const choices =
    key.forms.length > 1 && !key.forms.some((form) => form.is === "group") ? `; ${allowedBy(key)}` : "";
  return `${key.description ?? ""}${key.unit ? ` (${key.unit})` : ""}${choices}`.replace(/^; /, "");
}

function annotate(node: unknown, key: Key, value: Tree): void {
  if (!isMap<Scalar<string>, Node>(node)) return;
  for (const pair of node.items) {
    const name = pair.key.value;
    const child = childKey(key, value, name);
    if (!child || !pair.value) continue;
    const comment = describe(child) && ` ${describe(child)}`;
    if (isMap(pair.value) && pair.value.items.length > 0) {
      pair.key.commentBefore = comment;
      annotate(pair.value, child, value[name] as Tree);
    } else if (name !== "type") {
      pair.value.comment = comment;
    }
  }
  const absent = Object.entries(keysWithin(key, value) ?? {}).filter(
    ([name, other]) => !(name in value) && other.replaces,
  );
  node.comment = absent
    .map(([name, other]) => ` ${name}: ${describe(other)}; instead of ${other.replaces!.join(", ")}`)
    .join("\n");
}

/** `scenario` has its defaults filled in. */
export function formatScenario(scenario: Tree, heading?: string): string {
  const document = new Document(scenario, { aliasDuplicateObjects: false });
  visit(document, {
    Seq: (_, list) => void (list.flow = list.items.every((item) => isScalar(item) || isSeq(item))),
  });
  annotate(document.contents, rootKey(modelNamed(scenario.model)), scenario);
  if (isMap<Scalar<string>>(document.contents)) {
    for (const { key } of document.contents.items) key.spaceBefore = isTree(scenario[key.value]);
  }
  document.commentBefore = heading ? ` ${heading}` : null;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
