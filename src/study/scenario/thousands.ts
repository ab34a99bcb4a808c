// YAML has no thousands separators: it reads [5,000] as 5 and 0, and 30.000 as 30. Such numbers are refused.
import { type Document, type YAMLMap, type YAMLSeq, isPair, isScalar, visit } from "yaml";
import type { Key } from "../../model/tree.ts";
import { refuse } from "./yaml-nodes.ts";

const GROUPED = /^[+-]?[1-9]\d{0,2}([,. '_\u00A0\u202F\u2019]\d{3})+([.,]\d+)?$/;
const FIRST_GROUP = /^[+-]?[1-9]\d{0,2}$/;
const LATER_GROUP = /^\d{3}(\.\d+)?$/;

const ADVICE = "seems to have a thousands separator; write the number without one";

/**
 * Looks for a number that a comma has cut in two. [100,200] is two numbers, but not if the second begins with 0,
 * if other commas of the list have a space after them, or if it would be a key with no value.
 */
function checkCommas({ flow, items }: YAMLMap | YAMLSeq, text: string): void {
  if (!flow) return;
  const nodes = items.flatMap((item) => (isPair(item) ? [item.key, item.value] : [item]));
  const neighbours = nodes.flatMap((right, i) => {
    const left = nodes[i - 1];
    if (!isScalar(left) || !isScalar(right)) return [];
    return [
      { left, right, between: text.slice(left.range![1], right.range![0]), loneKey: nodes[i + 1] === null },
    ];
  });
  const spaced = neighbours.some(({ between }) => between === ", ");
  for (const { left, right, between, loneKey } of neighbours) {
    if (between !== "," || left.type !== "PLAIN" || right.type !== "PLAIN") continue;
    if (!FIRST_GROUP.test(left.source!) || !LATER_GROUP.test(right.source!)) continue;
    if (spaced || loneKey || right.source!.startsWith("0")) {
      refuse(left, `${left.source},${right.source} ${ADVICE}, or put a space between two numbers`);
    }
  }
}

function numberForms(key: Key | undefined): { whole: boolean }[] {
  const forms = key?.forms ?? [];
  return forms.flatMap((form) =>
    form.is === "list" ? numberForms(form.item) : form.is === "number" ? [form] : [],
  );
}

/** `keyAt` gives the declared key under the names that lead to a value, where it is known. */
export function checkThousands(
  document: Document,
  text: string,
  keyAt: (names: string[]) => Key | undefined,
): void {
  visit(document, {
    Collection: (_, collection) => checkCommas(collection, text),
    Scalar(role, node, ancestors) {
      if (role === "key" || !GROUPED.test(node.source ?? "")) return;
      const forms = numberForms(keyAt(ancestors.filter(isPair).map(({ key }) => String(key))));
      // 1.500 is an ordinary fraction, except where only whole numbers are allowed.
      if (forms.length > 0 && (typeof node.value === "string" || forms.every(({ whole }) => whole)))
        refuse(node, `${node.source} ${ADVICE}`);
    },
  });
}
