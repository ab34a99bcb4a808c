// The points of a GeoJSON file (RFC 7946) as a table, with a row for each feature.
import * as z from "zod";
import { InputError, quote } from "../../base/errors.ts";
import { Table, type TableRow, columnKey } from "../../tables/table.ts";

const feature = z.object({
  id: z.unknown().optional(),
  properties: z.record(z.string(), z.unknown()).nullish(),
  geometry: z.object({ type: z.string(), coordinates: z.unknown().optional() }).nullable(),
});
const features = z.union([
  z.object({ features: z.array(feature) }).transform((collection) => collection.features),
  z.array(feature),
  feature.transform((lone) => [lone]),
]);
const position = z.array(z.unknown());
const positions = z.union([
  z.object({ type: z.literal("Point"), coordinates: position.transform((lone) => [lone]) }),
  z.object({ type: z.literal("MultiPoint"), coordinates: z.array(position) }),
]);

class FeatureTable extends Table {
  override placeOf({ line }: { line: number }): string {
    return `feature ${line}`;
  }
}

export function isJson(text: string): boolean {
  return /^\s*(\[\s*)?\{|"FeatureCollection"/.test(text.slice(0, 1000));
}

function parseFeatures(text: string, name: string): z.output<typeof features> {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch (error) {
    throw new InputError(`${name}: is not valid JSON: ${(error as Error).message}`);
  }
  const { data } = features.safeParse(json);
  if (data) return data;
  throw new InputError(
    `${name}: is JSON, but not GeoJSON; give a FeatureCollection of points, or a CSV file`,
  );
}

const cellOf = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";

/** The columns are `longitude`, `latitude`, and those of `wanted` that some feature has as a property, or as its `id`. */
export function readPoints(text: string, name: string, wanted: string[]): { table: Table; rows: TableRow[] } {
  const all = parseFeatures(text, name);
  const properties = all.map(
    ({ id, properties: own }) =>
      new Map(Object.entries({ id, ...own }).map(([key, value]) => [columnKey(key), cellOf(value)])),
  );
  const columns = wanted.filter((column) => properties.some((own) => own.get(columnKey(column))));
  const table = new FeatureTable(name, [...columns, "longitude", "latitude"], ",", ".");
  const rows = all.flatMap(({ geometry }, i) => {
    const line = i + 1;
    const points = positions.safeParse(geometry).data?.coordinates;
    if (!points) return table.fail({ line }, `its geometry is ${quote(geometry)}, but must be a Point`);
    const cells = columns.map((column) => properties[i].get(columnKey(column)) ?? "");
    return points.map(([longitude, latitude]) => ({
      line,
      cells: [...cells, cellOf(longitude), cellOf(latitude)],
    }));
  });
  return { table, rows };
}
