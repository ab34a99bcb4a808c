/** The limit keeps a layout's table of gains under 2 MB. */
export const MAX_BEAMS = 128;

/** Why these are not the edges of a beam layout, or undefined if they are. */
export function edgesFault(edgesDeg: ArrayLike<number>): string | undefined {
  const beams = edgesDeg?.length;
  if (!(beams >= 1 && beams <= MAX_BEAMS))
    return `a layout must be a list of 1 to ${MAX_BEAMS} edges in degrees`;
  for (let i = 0; i < beams; i++) {
    const edge = edgesDeg[i];
    if (!(Number.isFinite(edge) && Math.abs(edge) <= 720)) {
      return `edge ${i} is ${String(edge)}, but must be a number from -720 to 720`;
    }
    if (i > 0 && edge <= edgesDeg[i - 1]) return `edges must rise, but ${edge} follows ${edgesDeg[i - 1]}`;
  }
  const [first, last] = [edgesDeg[0], edgesDeg[beams - 1]];
  if (last - first < 360) return undefined;
  return `edges run from ${first} to ${last}, but must span less than 360 degrees: the last beam closes the circle`;
}
