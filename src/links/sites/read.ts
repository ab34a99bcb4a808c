// Lists of sites as people have them: a planning tool's table, an OpenCellID export, a list of gateways, or GeoJSON.
import { InputError, quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { UNREADABLE } from "../../tables/decode.ts";
import { type Table, type TableRow, readTable } from "../../tables/read.ts";
import { isGap, isTotal } from "../../tables/table.ts";
import { isJson, readPoints } from "./geojson.ts";
import { projected } from "./project.ts";

/** A radio site, in metres east and north of any origin. */
export interface Site {
  id: string;
  xM: number;
  yM: number;
  /** The array's broadside, clockwise from north. */
  azimuthDeg?: number;
}

const NAMES = {
  site: ["site", "site_id"],
  gateway: ["gateway_id", "gateway", "gtw_id", "gw_id", "gateway_eui", "eui", "eui_id", "site_name"],
  /** These name the row, which is a site unless the table lists cells. */
  row: ["id", "name"],
  cell: ["cell", "cell_id", "cid", "eci"],
  x: ["x_m", "easting"],
  y: ["y_m", "northing"],
  latitude: ["latitude", "lat", "latitude_deg", "lat_deg", "location_latitude"],
  longitude: ["longitude", "lon", "lng", "long", "longitude_deg", "lon_deg", "location_longitude"],
  azimuth: ["azimuth_deg", "azimuth"],
};

/** OpenCellID's files for one country come without this header. */
const OPENCELLID =
  "radio,mcc,net,area,cell,unit,lon,lat,range,samples,changeable,created,updated,averageSignal".split(",");

function openCellIdHeader(cells: string[]): string[] | undefined {
  return cells.length === OPENCELLID.length && /^(GSM|CDMA|UMTS|LTE|NR)$/i.test(cells[0].trim())
    ? OPENCELLID
    : undefined;
}

type Place = [xM: number, yM: number];

function placesOf(table: Table, rows: TableRow[]): Place[] {
  const has = (...names: string[]): boolean => table.find(...names) !== undefined;
  // A grid's eastings may be in feet, so degrees go before them.
  if (!has("x_m", "y_m") && has(...NAMES.latitude))
    return projected(table, rows, table.need(...NAMES.latitude), table.need(...NAMES.longitude));
  if (!has(...NAMES.x, ...NAMES.y)) table.need("x_m", "latitude");
  const [x, y] = [table.need(...NAMES.x), table.need(...NAMES.y)];
  return rows.map((row) => [table.number(row, x, -1e8, 1e8), table.number(row, y, -1e8, 1e8)]);
}

/** A column `site`, or else the first likely one that names every row, and gives no name to two places. */
function nameColumn(table: Table, rows: TableRow[], places: Place[]): number | undefined {
  function namesAll(column: number | undefined): boolean {
    if (column === undefined) return false;
    const placeOf = new Map<string, string>();
    return rows.every(({ cells }, i) => {
      const [name, place] = [cells[column].trim(), places[i].join()];
      if (!placeOf.has(name)) placeOf.set(name, place);
      return !isGap(name) && !name.includes(UNREADABLE) && placeOf.get(name) === place;
    });
  }
  const likely = [...NAMES.gateway, ...(table.find(...NAMES.cell) === undefined ? NAMES.row : [])];
  return table.find(...NAMES.site) ?? likely.map((name) => table.find(name)).find(namesAll);
}

/**
 * Reads a list of sites from CSV, with `x_m`, `y_m` or `latitude`, `longitude`, or from GeoJSON points. A name and
 * `azimuth_deg` are optional. Rows at one place are one site, unless their names differ. `name` is the file's name,
 * for messages.
 */
export function readSites(text: string, name = "sites"): Site[] {
  const columns = Object.values(NAMES).flat();
  const { table, rows } = isJson(text)
    ? readPoints(text, name, [...NAMES.site, ...NAMES.gateway, ...NAMES.row, ...NAMES.cell, ...NAMES.azimuth])
    : readTable(text, { name, columns, headerFor: openCellIdHeader, mostRows: LIMITS.sites });
  if (rows.length === 0 || rows.length > LIMITS.sites) {
    throw new InputError(`${name}: has ${rows.length} sites, but must have from 1 to ${LIMITS.sites}`);
  }
  const label = table.find(...NAMES.site) ?? 0;
  const total = rows.find((row) => isTotal(row.cells[label]));
  if (total) table.reject(total, label, "a row of totals is not a site; remove it");

  const places = placesOf(table, rows);
  const [names, azimuths] = [nameColumn(table, rows, places), table.find(...NAMES.azimuth)];
  const firstRowOf = new Map<string, number>();
  const sites: Site[] = [];
  for (const [i, row] of rows.entries()) {
    const [xM, yM] = places[i];
    const given =
      names === undefined
        ? undefined
        : table.text(row, names) || table.reject(row, names, "every site needs a name");
    const first = firstRowOf.get(given ?? `${xM},${yM}`);
    if (first === undefined) {
      firstRowOf.set(given ?? `${xM},${yM}`, i);
      // A bare number could be mistaken for the name that the reports use.
      const site: Site = { id: given ?? `unnamed-${sites.length + 1}`, xM, yM };
      if (azimuths !== undefined && !isGap(row.cells[azimuths]))
        site.azimuthDeg = table.number(row, azimuths, -360, 360);
      sites.push(site);
    } else if (places[first].join() !== places[i].join()) {
      table.fail(
        row,
        `site ${quote(given)} is also on ${table.placeOf(rows[first])}, at another place; give each place its own name`,
      );
    }
  }
  return sites;
}
