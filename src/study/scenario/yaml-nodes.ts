// The YAML library compares every key with every other, and its count of aliases misses those of empty lists.
// So repeated keys and aliases are checked here, in one pass, before anything is expanded.
import { type Node, YAMLParseError, isAlias, isCollection, isMap, isNode, isPair, isScalar } from "yaml";
import { quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { SAVE_AS_UTF8, UNREADABLE } from "../../tables/decode.ts";

export function refuse({ range }: Node, message: string): never {
  throw new YAMLParseError([range![0], range![1]], "IMPOSSIBLE", message);
}

function checkKeys(keys: unknown[]): void {
  const seen = new Set<string>();
  for (const key of keys.filter(isScalar)) {
    if (seen.size === seen.add(String(key.value)).size)
      refuse(key, `the key ${quote(key.source)} is given twice`);
  }
}

export function checkNodes(root: unknown): void {
  const anchored = new Map<string, number>();
  let aliases = 0;

  /** The fewest characters that a node takes once its aliases are expanded. */
  function sizeOf(node: unknown): number {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (!isNode(node)) return 0;
    if (isAlias(node)) {
      if (++aliases > LIMITS.yamlAliases) refuse(node, `at most ${LIMITS.yamlAliases} aliases are allowed`);
      return (
        anchored.get(node.source) ??
        refuse(node, `the alias *${node.source} must come after all that &${node.source} names`)
      );
    }
    if (isScalar(node) && node.source?.includes(UNREADABLE)) refuse(node, `this ${SAVE_AS_UTF8}`);
    if (isMap(node)) checkKeys(node.items.map(({ key }) => key));
    if (node.anchor) anchored.delete(node.anchor);
    const items: unknown[] = isCollection(node) ? node.items : [];
    const own = isScalar(node) ? node.range![1] - node.range![0] : 1;
    const size = items.reduce((sum: number, item) => sum + sizeOf(item), own);
    if (size > LIMITS.yamlBytes)
      refuse(node, `aliases expand this to more than the ${LIMITS.yamlBytes / 2 ** 20} MB allowed`);
    if (node.anchor) anchored.set(node.anchor, size);
    return size;
  }
  sizeOf(root);
}
