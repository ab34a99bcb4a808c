// Figures that are drawn from rows alone.
import type { Figure, Layer } from "../model/figure.ts";
import type { NameOfPoint, Row } from "../model/model.ts";

const PROBABILITY = "access.probability";
/** Across a sweep, colour marks the point and line style the scheme. More than these do not read on one figure. */
const MOST_POINTS = 8;
const STYLES = [{ dashed: true }, {}, { markers: true }, { dashed: true, markers: true }];

/** The ROC of each row that has one, as detections (the paper's Fig. 6) and as misses. */
export function rocFigures(rows: Row[], id: string, styleOf: (row: Row) => { series: string }): Figure[] {
  const curves = rows.flatMap((row) => (row.curves?.roc ? [{ ...styleOf(row), ...row.curves.roc }] : []));
  if (curves.length === 0) return [];
  const x = { label: "False-alarm probability", log: true };
  const missed = (rate: number): number | null => (rate < 1 ? 1 - rate : null);
  return [
    {
      id,
      title: "Strong links found",
      caption: "Over all links of detected devices, measured ones included.",
      x,
      y: { label: "Detection probability" },
      layers: curves.map((curve) => ({ mark: "line", ...curve })),
    },
    {
      id: `${id}-misses`,
      title: "Strong links missed",
      caption: "A curve ends where no link was missed.",
      x,
      y: { label: "Miss probability", log: true },
      layers: curves.map((curve) => ({ mark: "line", ...curve, y: curve.y.map(missed) })),
    },
  ];
}

/** The paper's Fig. 5: one simulated curve, and one of eq. 10, for each setting of the other swept keys. */
function detectionFigure(rows: Row[], nameOf: NameOfPoint): Figure {
  const restOf = ({ point }: Row): string => nameOf(point, PROBABILITY);
  const probability = (row: Row): number => Number(row.used![PROBABILITY]);
  const shown = rows
    .filter(({ scheme }) => scheme === rows[0].scheme)
    .toSorted((a, b) => probability(a) - probability(b));
  const layers = [...new Set(shown.map(restOf))].flatMap((name): Layer[] => {
    const own = shown.filter((row) => restOf(row) === name);
    const column = (metric: string, part: "mean" | "low" | "high"): (number | null)[] =>
      own.map((row) => row.metrics[metric][part]);
    const line = { mark: "line", series: name || "Detected", x: own.map(probability) } as const;
    const [y, low, high] = (["mean", "low", "high"] as const).map((part) => column("detectionRate", part));
    return [
      { ...line, y, low, high, markers: true, style: "simulated" },
      { ...line, y: column("predictedDetectionRate", "mean"), dashed: true, style: "eq. 10" },
    ];
  });
  return {
    id: "detection-against-probability",
    title: "Devices detected in one frame",
    caption: "Eq. 10 leaves out collisions. Any bands are 95% intervals.",
    x: { label: "Access probability p", log: true },
    y: { label: "Share of active devices detected", domain: [0, 1] },
    layers,
  };
}

function rocAcrossSweep(rows: Row[], nameOf: NameOfPoint): Figure[] {
  const schemes = [...new Set(rows.map(({ scheme }) => scheme))];
  if (schemes.length > STYLES.length || rows.length > MOST_POINTS * schemes.length) return [];
  return rocFigures(rows, "roc-across-sweep", (row) => ({
    series: nameOf(row.point),
    style: row.scheme,
    ...STYLES[schemes.indexOf(row.scheme)],
  }));
}

export function sweepFigures(rows: Row[], nameOf: NameOfPoint): Figure[] {
  const sweepsProbability = rows.some(({ point }) => PROBABILITY in point);
  return [...(sweepsProbability ? [detectionFigure(rows, nameOf)] : []), ...rocAcrossSweep(rows, nameOf)];
}
