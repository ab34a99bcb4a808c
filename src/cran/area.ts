// The convex region that holds devices, scatterers and blockers.
import type { Random } from "../kernels/random.ts";
import { cos, sin } from "../wasm/math.ts";
import type { CranScenario } from "./scenario.ts";

export type Corner = [x: number, y: number];

/** Metres east and north. */
export interface Points {
  x: Float64Array;
  y: Float64Array;
}

export interface Area {
  /** Anticlockwise. */
  corners: Corner[];
  sizeM2: number;
}

/** A margin is rounded at the corners with this many directions. */
const MARGIN_DIRECTIONS = 32;

/** The area of a triangle, positive if it runs anticlockwise. */
function triangleM2(a: Corner, b: Corner, c: Corner): number {
  return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}

/** Andrew's monotone chain. */
function convexHull(points: Corner[]): Corner[] {
  const half = (ordered: Corner[]): Corner[] => {
    const chain: Corner[] = [];
    for (const point of ordered) {
      while (chain.length > 1 && triangleM2(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return points.length < 2 ? points : [...half(sorted), ...half(sorted.toReversed())];
}

/** The running total of the triangles that fan out from the first corner. */
function fanM2(corners: Corner[]): number[] {
  let total = 0;
  return corners.slice(2).map((corner, i) => (total += triangleM2(corners[0], corners[i + 1], corner)));
}

function widened(corners: Corner[], marginM: number): Corner[] {
  const angles = Array.from({ length: MARGIN_DIRECTIONS }, (_, k) => (2 * Math.PI * k) / MARGIN_DIRECTIONS);
  const steps = angles.map((angle) => [marginM * cos(angle), marginM * sin(angle)]);
  return convexHull(corners.flatMap(([x, y]) => steps.map(([dx, dy]): Corner => [x + dx, y + dy])));
}

/** The square of random sites or the hull of given ones, with the margin around it. */
export function areaOf({ sites, sideM, marginM }: CranScenario["network"]): Area {
  // prettier-ignore
  const inner: Corner[] = typeof sites === "number"
    ? [[0, 0], [sideM, 0], [sideM, sideM], [0, sideM]]
    : convexHull(sites.map(({ xM, yM }) => [xM, yM]));
  const corners = marginM > 0 ? widened(inner, marginM) : inner;
  return { corners, sizeM2: fanM2(corners).at(-1) ?? 0 };
}

/** Independent points, uniform over the area. */
export function drawPoints({ corners, sizeM2 }: Area, count: number, random: Random): Points {
  const fan = fanM2(corners);
  const draws = random.uniforms(3 * count);
  const [x, y] = [new Float64Array(count), new Float64Array(count)];
  const a = corners[0];
  for (let i = 0; i < count; i++) {
    let low = 0;
    for (let high = fan.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (fan[middle] < draws[3 * i] * sizeM2) low = middle + 1;
      else high = middle;
    }
    // Two sorted uniform values cut the unit interval into a point's weights on the corners of its triangle.
    const b = corners[low + 1];
    const c = corners[low + 2];
    const u = Math.min(draws[3 * i + 1], draws[3 * i + 2]);
    const v = Math.abs(draws[3 * i + 1] - draws[3 * i + 2]);
    x[i] = a[0] + u * (b[0] - a[0]) + v * (c[0] - a[0]);
    y[i] = a[1] + u * (b[1] - a[1]) + v * (c[1] - a[1]);
  }
  return { x, y };
}

/** The entries of `values` at `indices`. */
export function pick<T extends Float64Array | Int32Array>(values: T, indices: ArrayLike<number>): T {
  const picked = new (values.constructor as new (length: number) => T)(indices.length);
  for (let i = 0; i < indices.length; i++) picked[i] = values[indices[i]];
  return picked;
}

/** Coordinates as the module takes them: from the area's first corner, so that f32 is enough for map grids too. */
export function localPoints({ corners: [[x0, y0]] }: Area, { x, y }: Points): [Float32Array, Float32Array] {
  const [localX, localY] = [new Float32Array(x.length), new Float32Array(x.length)];
  for (let i = 0; i < x.length; i++) {
    localX[i] = x[i] - x0;
    localY[i] = y[i] - y0;
  }
  return [localX, localY];
}
