// The figures that every model gets: each headline metric against a swept key, and over many cases.
import { groups } from "d3-array";
import type { Figure } from "../model/figure.ts";
import type { Metrics } from "../model/metrics.ts";
import type { Metric, Row } from "../model/model.ts";
import { type Compared, type Drawing, alongNumber, asDistribution, byName } from "./compare.ts";
import { type Names, inSentence } from "./names.ts";

/** More lines than there are colours cannot be told apart. */
const MOST_LINES = 10;
const MOST_PANELS = 6;
const MOST_NAMES = 24;

/** A figure of one metric, whose name it keeps. */
export type MetricFigure = Figure & { metric?: string };

interface Plan {
  id: string;
  /** The key that the figure runs over. The other swept keys make its lines or its panels. */
  path: string;
  title: (metric: Metric) => string;
  draw: (compared: Compared) => Drawing;
  note?: string;
}

export const withNotes = <F extends Figure>(figure: F, ...notes: (string | false | undefined)[]): F => ({
  ...figure,
  caption: [figure.caption, ...notes].filter(Boolean).join(" "),
});

function metricFigures(metrics: Metrics, rows: Row[], names: Names, plan: Plan): MetricFigure[] {
  const rest = ({ point }: Row): string => names.point(point, plan.path);
  const oneScheme = rows.every(({ scheme }) => scheme === rows[0].scheme);
  const fullName = (row: Row): string =>
    (oneScheme && rest(row)) || [row.scheme, rest(row)].filter(Boolean).join(", ");
  const together = new Set(rows.map(fullName)).size <= MOST_LINES;
  const panels = groups(rows, together ? () => "" : rest);
  const seriesOf = together ? fullName : (row: Row): string => row.scheme;
  const leftOut =
    panels.length > MOST_PANELS &&
    `The first ${MOST_PANELS} of ${panels.length} settings of the other keys are drawn.`;

  return Object.entries(metrics).flatMap(([name, metric]) =>
    panels.slice(0, metric.headline ? MOST_PANELS : 0).flatMap(([setting, panel], i) => {
      if (!panel.some((row) => typeof row.metrics[name]?.mean === "number")) return [];
      const words = name.replace(/[A-Z]/g, "-$&").replace(/\W+/g, "-").toLowerCase();
      // Equal lines would hide each other.
      const shared =
        !oneScheme && panel.every(({ difference }) => !difference || difference.metrics[name]?.mean === 0);
      const drawn = shared
        ? {
            rows: panel.filter(({ difference }) => !difference),
            seriesOf: (row: Row) => (together && rest(row)) || "all schemes",
          }
        : { rows: panel, seriesOf };
      const figure = {
        id: `${plan.id}-${words}${panels.length > 1 ? `-${i + 1}` : ""}`,
        title: [plan.title(metric), setting].filter(Boolean).join(", "),
        metric: name,
        ...plan.draw({ ...drawn, name, metric }),
      };
      return withNotes(figure, shared && "It is the same for every scheme.", plan.note, leftOut);
    }),
  );
}

/** The key with the most values goes on the axis. */
export function sweepFigures(metrics: Metrics, rows: Row[], names: Names): MetricFigure[] {
  const valuesOf = (path: string): string[] => [
    ...new Set(rows.map(({ point }) => names.value(path, point[path]))),
  ];
  const [path] = Object.keys(rows[0].point).toSorted((a, b) => valuesOf(b).length - valuesOf(a).length);
  if (path === undefined || valuesOf(path).length < 2) return [];
  const planned = (word: string, draw: Plan["draw"]): Plan => ({
    id: "sweep",
    path,
    title: ({ label }) => `${label} ${word} ${inSentence(names.title(path))}`,
    draw,
  });
  if (rows.every(({ point }) => typeof point[path] === "number")) {
    const draw = (compared: Compared): Drawing =>
      alongNumber(compared, names.label(path), ({ point }) => point[path] as number);
    return metricFigures(metrics, rows, names, planned("against", draw));
  }
  const values = valuesOf(path);
  const shown = new Set(values.slice(0, MOST_NAMES));
  const nameOf = ({ point }: Row): string => names.value(path, point[path]);
  return metricFigures(
    metrics,
    rows.filter((row) => shown.has(nameOf(row))),
    names,
    {
      ...planned("by", (compared) => byName(compared, names.title(path), nameOf)),
      note: values.length > shown.size ? `The first ${shown.size} of ${values.length} values are drawn.` : "",
    },
  );
}

/** Where there are too many cases to name: how each metric is spread over them all. */
export function caseFigures(metrics: Metrics, rows: Row[], names: Names, cases: number): MetricFigure[] {
  return metricFigures(metrics, rows, names, {
    id: "cases",
    path: "case",
    title: ({ label }) => `${label} over all ${cases} cases`,
    draw: (compared) => asDistribution(compared, "Cases at or below (%)"),
  });
}
