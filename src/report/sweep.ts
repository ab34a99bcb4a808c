// The figures that every model gets: each headline metric against a swept key.
import type { Axis, Figure, Layer } from "../model/figure.ts";
import type { Metrics } from "../model/metrics.ts";
import type { Row } from "../model/model.ts";
import { displayOf, formatPoint, formatValue, hasIntervals } from "./format.ts";

/** More lines than there are colours cannot be told apart. */
const MOST_LINES = 10;
const MOST_PANELS = 6;
const MOST_TICKS = 14;

function groupBy(rows: Row[], name: (row: Row) => string): [string, Row[]][] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(name(row));
    if (group) group.push(row);
    else groups.set(name(row), [row]);
  }
  return [...groups];
}

/** Values that crowd the low end, as 10, 100, 1000 do, were meant for a log axis. */
function spacingOf(values: number[]): Partial<Axis> {
  const rising = values.toSorted((a, b) => a - b);
  const [least, most] = [rising[0] || rising[1], rising.at(-1)!];
  if (!(least > 0 && most > 30 * least && rising[rising.length >> 1] < most / 4)) return {};
  if (rising[0] > 0) return { log: true };
  return rising.length <= MOST_TICKS ? { logFromZero: rising } : {};
}

/** `unitOf` gives the unit of a key path. The key with the most values goes on the x axis. */
export function sweepFigures(
  metrics: Metrics,
  rows: Row[],
  unitOf: (path: string) => string | undefined,
): Figure[] {
  const valuesOf = (path: string): unknown[] => [...new Set(rows.map((row) => row.point[path]))];
  const [path] = Object.keys(rows[0].point).toSorted((a, b) => valuesOf(b).length - valuesOf(a).length);
  if (path === undefined || valuesOf(path).length < 2) return [];
  const values = valuesOf(path);
  const numeric = values.every((value) => typeof value === "number");
  const place = (row: Row): number =>
    numeric ? (row.point[path] as number) : values.indexOf(row.point[path]);
  const unit = unitOf(path);
  const x: Axis = {
    label: unit && !path.endsWith(`.${unit}`) ? `${path} (${unit})` : path,
    ...(numeric ? spacingOf(values) : { categories: values.map(formatValue) }),
  };

  const rest = ({ point }: Row): string =>
    formatPoint(Object.fromEntries(Object.entries(point).filter(([swept]) => swept !== path)));
  const oneScheme = rows.every(({ scheme }) => scheme === rows[0].scheme);
  const fullName = (row: Row): string =>
    (oneScheme && rest(row)) || [row.scheme, rest(row)].filter(Boolean).join(", ");
  const together = groupBy(rows, fullName).length <= MOST_LINES;
  const panels = groupBy(rows, together ? () => "" : rest);
  const caption = [
    hasIntervals(rows) ? "Bands are 95% intervals." : "",
    panels.length > MOST_PANELS
      ? `The first ${MOST_PANELS} of ${panels.length} settings of the other keys are drawn.`
      : "",
  ]
    .join(" ")
    .trim();

  const drawn = Object.entries(metrics).filter(
    ([name, { headline }]) => headline && rows.some((row) => typeof row.metrics[name]?.mean === "number"),
  );
  return drawn.flatMap(([name, metric]) => {
    const { title, scale } = displayOf(name, metric);
    return panels.slice(0, MOST_PANELS).map(([setting, panel], i): Figure => {
      const layers = groupBy(panel, together ? fullName : (row) => row.scheme).map(
        ([series, line]): Layer => {
          const sorted = line.toSorted((a, b) => place(a) - place(b));
          const [y, low, high] = (["mean", "low", "high"] as const).map((part) =>
            sorted.map((row) => row.metrics[name]?.[part] ?? null).map((value) => value && value * scale),
          );
          return { mark: "line", series, x: sorted.map(place), y, low, high, markers: line.length <= 30 };
        },
      );
      const id = `sweep-${name.replace(/[A-Z]/g, "-$&").replace(/\W+/g, "-").toLowerCase()}${panels.length > 1 ? `-${i + 1}` : ""}`;
      return {
        id,
        title: [`${metric.label} against ${path}`, setting].filter(Boolean).join(", "),
        caption,
        x,
        y: { label: title },
        layers,
      };
    });
  });
}
