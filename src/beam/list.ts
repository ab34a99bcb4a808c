/** A plain copy. Spreading a typed array would take longer than a slot. */
export function listOf(values: ArrayLike<number>): number[] {
  const { length } = values;
  const list = Array<number>(length);
  for (let j = 0; j < length; j++) list[j] = values[j];
  return list;
}
