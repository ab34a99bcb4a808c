// The defaults that a result records. One is filled in only if it holds at every point, so that the saved scenario
// runs to the same rows.
import { type Key, type Tree, childKey, isTree, keysWithin } from "../model/tree.ts";

function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((entry, i) => isEqual(entry, b[i]));
  return isTree(a) && isTree(b) && sharedKeys(a, b) === a && sharedKeys(b, a) === b;
}

/** The keys of `a` that have the same value in `b`. Where that is all of them, it is `a` itself. */
export function sharedKeys(a: Tree, b: Tree): Tree {
  let shared = a;
  for (const name in a) {
    const [own, other] = [a[name], b[name]];
    if (own === other) continue;
    const kept =
      isTree(own) && isTree(other) ? sharedKeys(own, other) : isEqual(own, other) ? own : undefined;
    if (kept === own) continue;
    shared = { ...shared, [name]: kept };
    if (kept === undefined) delete shared[name];
  }
  return shared;
}

/**
 * The value `given` for a key, completed from what all points share. A key that the points vary stays as it was
 * given, since that is what a case with an empty cell gets. `varied` holds their paths below this key.
 */
export function filledIn(key: Key | undefined, given: unknown, shared: unknown, varied: string[][]): unknown {
  if (varied.some((names) => names.length === 0)) return given;
  const holder = given ?? key?.default;
  if (!isTree(holder) || key?.read) return varied.length > 0 ? given : (given ?? shared);
  const common = isTree(shared) ? shared : {};
  const entries = Object.keys({ ...(key && keysWithin(key, holder)), ...holder, ...common }).map((name) => {
    const below = varied.filter(([first]) => first === name).map((names) => names.slice(1));
    return [name, filledIn(key && childKey(key, holder, name), holder[name], common[name], below)];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
