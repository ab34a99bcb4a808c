import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Table, type TableRow, readTable } from "../tables/read.ts";
import { isTotal } from "../tables/table.ts";
import { atan2, cos, sin } from "../wasm/math.ts";

/** A radio site, in metres east and north of any origin. */
export interface Site {
  id: string;
  xM: number;
  yM: number;
  /** The array's broadside, clockwise from north. */
  azimuthDeg?: number;
}

const NAMES = {
  id: ["site", "site_id"],
  x: ["x_m"],
  y: ["y_m"],
  latitude: ["latitude", "lat"],
  longitude: ["longitude", "lon", "lng", "long"],
  azimuth: ["azimuth_deg", "azimuth"],
};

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
function projected(table: Table, rows: TableRow[]): [number, number][] {
  const [latitudes, longitudes] = [table.need(...NAMES.latitude), table.need(...NAMES.longitude)];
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

function positions(table: Table, rows: TableRow[]): [number, number][] {
  if (table.find(...NAMES.x) === undefined && table.find(...NAMES.y) === undefined) {
    table.need(...NAMES.x, ...NAMES.latitude); // so that a refusal names both choices
    return projected(table, rows);
  }
  const [x, y] = [table.need(...NAMES.x), table.need(...NAMES.y)];
  return rows.map((row) => [table.number(row, x, -1e8, 1e8), table.number(row, y, -1e8, 1e8)]);
}

/**
 * Reads a list of sites from CSV: `site` or `site_id`, then `x_m`, `y_m` or `latitude`, `longitude`,
 * and optionally `azimuth_deg`. `name` is the file's name, for messages.
 */
export function readSites(text: string, name = "sites"): Site[] {
  const { table, rows } = readTable(text, {
    name,
    columns: Object.values(NAMES).flat(),
    mostRows: LIMITS.sites,
  });
  const [ids, azimuths] = [table.need(...NAMES.id), table.find(...NAMES.azimuth)];
  if (rows.length === 0 || rows.length > LIMITS.sites) {
    throw new InputError(`${name}: has ${rows.length} sites, but must have from 1 to ${LIMITS.sites}`);
  }
  const total = rows.find((row) => isTotal(row.cells[ids]));
  if (total) table.reject(total, ids, "a row of totals is not a site; remove it");
  const lineOf = new Map<string, number>();
  return positions(table, rows).map(([xM, yM], i) => {
    const row = rows[i];
    const id = table.text(row, ids);
    if (id === "") table.reject(row, ids, "every site needs a name");
    if (lineOf.has(id))
      table.fail(row, `site ${quote(id)} is also on line ${lineOf.get(id)}; give each site one row`);
    lineOf.set(id, row.line);
    if (azimuths === undefined || table.text(row, azimuths) === "") return { id, xM, yM };
    return { id, xM, yM, azimuthDeg: table.number(row, azimuths, -360, 360) };
  });
}
