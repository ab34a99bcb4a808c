import type { Figure } from "../model/figure.ts";
import { metricsOfResult } from "../model/metrics.ts";
import type { Row } from "../model/model.ts";
import { lookUp, rootKey } from "../model/tree.ts";
import { DRAWN_POINTS, type Result } from "../study/run.ts";
import { splitPath } from "../study/scenario/edit.ts";
import { Study } from "../study/study.ts";
import { pointsInOrder, rowsByPoint } from "../study/verdicts.ts";
import { formatPoint } from "./format.ts";
import { sweepFigures } from "./sweep.ts";

/** A larger study gets the figures of a few single points only. */
const MOST_DRAWN_POINTS = 8;
/** More cases than this do not fit along an axis. */
const MOST_COMPARED_CASES = 12;

/** All points of a small study. Else the worst, the first cases, or the ends of a sweep. */
function drawnPoints({ require, rows }: Result, { points, cases }: Study, byPoint: Row[][]): number[] {
  const ordered = pointsInOrder(rows);
  if (points <= MOST_DRAWN_POINTS) return ordered;
  if (!require && cases.length === 0) return [0, points - 1];
  return ordered.filter((point) => byPoint[point][0].curves).slice(0, DRAWN_POINTS);
}

/** The figures of a result, with distinct ids: those across its sweep, then those of its points. */
export async function figuresOf(result: Result): Promise<Figure[]> {
  const { scenario } = result;
  const study = new Study(scenario);
  const byPoint = rowsByPoint(result.rows);
  const compared = [...new Set(result.rows.map(({ point }) => point.case))].slice(0, MOST_COMPARED_CASES);
  const rows = byPoint.flat().filter(({ point }) => compared.includes(point.case));
  const { model, points } = study;
  const unitOf = (path: string): string | undefined =>
    lookUp(rootKey(model), scenario, splitPath(scenario, path)).key?.unit;
  const figures =
    points > 1
      ? [
          ...(model.sweepFigures?.(rows) ?? []),
          ...sweepFigures(metricsOfResult(model, { scenario, rows }), rows, unitOf),
        ]
      : [];

  if (study.cases.length > compared.length) {
    const some = `The ${result.require ? "worst" : "first"} ${compared.length} of ${study.cases.length} cases are drawn.`;
    for (const figure of figures) figure.caption = `${figure.caption ?? ""} ${some}`.trim();
  }

  for (const point of drawnPoints(result, study, byPoint)) {
    for (const figure of await model.figures(study.scenarioAt(point), byPoint[point])) {
      const title = `${figure.title}, ${formatPoint(study.valuesAt(point))}`;
      figures.push(points === 1 ? figure : { ...figure, id: `point-${point + 1}-${figure.id}`, title });
    }
  }
  return figures;
}
