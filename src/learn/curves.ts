// The loss and the mean action value by episode, raw and smoothed, as in Fig. 4 of the beam paper.
import type { Figure, Layer } from "../model/figure.ts";
import type { Curve, NameOfPoint, Row } from "../model/model.ts";

/** By episode, in the unit of the reward and its square. */
export interface History {
  loss: (number | null)[];
  actionValue: number[];
}

const SMOOTHING = 0.99;
/** About as many points as a figure can show. */
const DRAWN_POINTS = 1000;

/** More training curves than this cannot be told apart in one figure. */
const MAX_OVERLAID = 10;

const quantitiesIn = (unit: string) => [
  {
    curve: "trainingLoss",
    id: "training-loss",
    title: "Training loss",
    y: { label: `Loss (${unit}²)`, log: true },
  },
  {
    curve: "actionValue",
    id: "action-value",
    title: "Mean action value",
    y: { label: `Mean action value (${unit})` },
  },
];

function pick({ x, y }: Curve, indices: number[]): Curve {
  return { x: indices.map((i) => x[i]), y: indices.map((i) => y[i]) };
}

/**
 * The exponential moving average, at up to `DRAWN_POINTS` episodes that end with the last. It is divided by the weights
 * so far: started from the first value instead, it would follow that one for hundreds of episodes.
 */
function smoothed({ x, y }: Curve): Curve {
  let [sum, weight] = [0, 0];
  const averages = y.map((value) => {
    sum = SMOOTHING * sum + value;
    weight = SMOOTHING * weight + 1;
    return Number((sum / weight).toPrecision(4));
  });
  const stride = Math.ceil(x.length / DRAWN_POINTS);
  return pick(
    { x, y: averages },
    [...x.keys()].filter((i) => (x.length - 1 - i) % stride === 0),
  );
}

/** The lowest and the highest point of each short stretch, which draw the same shadow as all the points. */
function envelope(curve: Curve): Curve {
  const { y } = curve;
  const stride = Math.ceil((2 * y.length) / DRAWN_POINTS);
  const kept: number[] = [];
  for (let start = 0; start < y.length; start += stride) {
    const stretch = y.slice(start, start + stride);
    const ends = [Math.min(...stretch), Math.max(...stretch)].map((value) => start + stretch.indexOf(value));
    kept.push(...new Set(ends.toSorted((a, b) => a - b)));
  }
  return pick(curve, kept);
}

export function trainingCurves({ loss, actionValue }: History): Record<string, Curve> {
  const curves: Record<string, Curve> = {};
  for (const [name, values] of Object.entries({ trainingLoss: loss, actionValue })) {
    const x = values.flatMap((value, i) => (value === null ? [] : [i + 1]));
    if (x.length === 0) continue;
    curves[name] = { x, y: x.map((episode) => values[episode - 1]!) };
    curves[`${name}Smoothed`] = smoothed(curves[name]);
  }
  return curves;
}

/** The figures of those rows that were trained. `unit` is that of the reward. */
export function trainingFigures(
  rows: Row[],
  unit: string,
  nameOf = (row: Row): string => row.scheme,
): Figure[] {
  return quantitiesIn(unit).flatMap(({ curve, id, title, y }): Figure[] => {
    const trained = rows.filter((row) => row.curves?.[curve]);
    if (trained.length === 0) return [];
    const line = (row: Row, points: Curve, faint: boolean): Layer => ({
      mark: "line",
      series: nameOf(row),
      x: points.x,
      y: points.y.map((value) => (y.log && value <= 0 ? null : value)),
      faint,
    });
    const layers = [
      ...trained.map((row) => line(row, envelope(row.curves![curve]), true)),
      ...trained.map((row) => line(row, row.curves![`${curve}Smoothed`], false)),
    ];
    const caption = `Each episode's value, behind its ${SMOOTHING} moving average.`;
    return [{ id, title, caption, x: { label: "Training episode" }, y, layers }];
  });
}

/** The same across a sweep, where few enough rows were trained. */
export function sweepTrainingFigures(rows: Row[], nameOfPoint: NameOfPoint, unit: string): Figure[] {
  const nameOf = ({ scheme, point }: Row): string => `${scheme}: ${nameOfPoint(point)}`;
  const trained = rows.filter((row) => row.curves?.actionValue);
  return trained.length <= MAX_OVERLAID ? trainingFigures(trained, unit, nameOf) : [];
}
