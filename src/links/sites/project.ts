// Latitudes and longitudes as metres east and north.
import type { Table, TableRow } from "../../tables/read.ts";
import { atan2, cos, sin } from "../../wasm/math.ts";

/** The WGS 84 ellipsoid. */
const EQUATOR_RADIUS_M = 6378137;
const ECCENTRICITY_SQ = 6.69437999014e-3;
/** This far from the centre, a flat map shortens distances by 0.3%. */
export const FLAT_RADIUS_M = 500_000;
const RADIANS = Math.PI / 180;

type Vector = [number, number, number];
const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const median = (values: number[]): number => Float64Array.from(values).sort()[values.length >> 1];

/** A point on the ellipsoid, in metres from the Earth's centre. */
function onEarth(latitude: number, longitude: number): Vector {
  const radius = EQUATOR_RADIUS_M / Math.sqrt(1 - ECCENTRICITY_SQ * sin(latitude) * sin(latitude));
  const fromAxis = radius * cos(latitude);
  return [
    fromAxis * cos(longitude),
    fromAxis * sin(longitude),
    radius * (1 - ECCENTRICITY_SQ) * sin(latitude),
  ];
}

/** Projects onto the plane that touches the Earth amid the sites. The median keeps one stray row from moving it. */
export function projected(
  table: Table,
  rows: TableRow[],
  latitudes: number,
  longitudes: number,
): [number, number][] {
  const points = rows.map((row) =>
    onEarth(
      RADIANS * table.number(row, latitudes, -90, 90),
      RADIANS * table.number(row, longitudes, -180, 360),
    ),
  );
  const centre = [0, 1, 2].map((k) => median(points.map((point) => point[k]))) as Vector;
  const longitude = atan2(centre[1], centre[0]);
  const fromAxis = Math.sqrt(centre[0] * centre[0] + centre[1] * centre[1]);
  const latitude = atan2(centre[2], (1 - ECCENTRICITY_SQ) * fromAxis);
  const east: Vector = [-sin(longitude), cos(longitude), 0];
  const north: Vector = [-sin(latitude) * cos(longitude), -sin(latitude) * sin(longitude), cos(latitude)];
  return points.map((point, i) => {
    const offset = point.map((value, k) => value - centre[k]) as Vector;
    const distance = Math.sqrt(dot(offset, offset));
    if (distance > FLAT_RADIUS_M) {
      const place = `${table.text(rows[i], latitudes)}, ${table.text(rows[i], longitudes)}`;
      table.fail(
        rows[i],
        `the site at ${place} is ${Math.round(distance / 1000)} km from the middle of the network, ` +
          `but at most ${FLAT_RADIUS_M / 1000} km is allowed; correct it, or give x_m and y_m`,
      );
    }
    return [dot(offset, east), dot(offset, north)];
  });
}
