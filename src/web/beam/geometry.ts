// The cell in the coordinates of its drawing: the base station at the origin, angles anticlockwise from the right.

export const RADIUS = 240;

export function xy(angleDeg: number, radius: number): [x: number, y: number] {
  const angle = (angleDeg * Math.PI) / 180;
  return [radius * Math.cos(angle), -radius * Math.sin(angle)];
}

/** A point as a path writes it. */
export function at(angleDeg: number, radius: number): string {
  return xy(angleDeg, radius)
    .map((value) => value.toFixed(1))
    .join(" ");
}

/** A path along a circle. It is drawn in halves, since one arc cannot make a full turn. */
export function arc(fromDeg: number, toDeg: number, radius: number): string {
  const to = (angleDeg: number): string => `A${radius} ${radius} 0 0 0 ${at(angleDeg, radius)}`;
  return `M${at(fromDeg, radius)}${to((fromDeg + toDeg) / 2)}${to(toDeg)}`;
}

/** The same direction as `angleDeg`, within half a turn of `nearDeg`. */
export function turnedNear(angleDeg: number, nearDeg: number): number {
  return angleDeg - 360 * Math.round((angleDeg - nearDeg) / 360);
}

/** The layout with one edge moved towards a direction, as far as its neighbours allow. */
export function withEdgeMoved(edgesDeg: number[], edge: number, towardsDeg: number): number[] {
  const before = edgesDeg[edge - 1] ?? edgesDeg.at(-1)! - 360;
  const after = edgesDeg[edge + 1] ?? edgesDeg[0] + 360;
  const [least, most] = [Math.floor(before) + 1, Math.ceil(after) - 1];
  if (least > most) return edgesDeg;
  const wanted = Math.round(turnedNear(towardsDeg, edgesDeg.length > 1 ? (before + after) / 2 : edgesDeg[0]));
  const moved = edgesDeg.with(edge, Math.min(most, Math.max(least, wanted)));
  // However often it is taken round, a layout stays within the angles that a scenario allows.
  const turns = Math.trunc(moved[0] / 360);
  return moved.map((angle) => angle - 360 * turns);
}
