import type { Figure } from "../model/figure.ts";
import { metricsOfResult } from "../model/metrics.ts";
import { lookUp, rootKey } from "../model/tree.ts";
import type { Result } from "../study/run.ts";
import { splitPath } from "../study/scenario/edit.ts";
import { Study } from "../study/study.ts";
import { formatPoint } from "./format.ts";
import { sweepFigures } from "./sweep.ts";

/** A larger sweep gets the figures of single points for its first and last only. */
const MOST_DRAWN_POINTS = 8;

/** The figures of a result, with distinct ids: those across its sweep, then those of its points. */
export async function figuresOf({ scenario, rows }: Result): Promise<Figure[]> {
  const study = new Study(scenario);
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

  const drawn =
    points > MOST_DRAWN_POINTS ? [0, points - 1] : Array.from({ length: points }, (_, point) => point);
  let first = 0;
  for (const point of drawn) {
    const at = study.scenarioAt(point);
    const count = Object.keys(at.schemes).length;
    const own = point === points - 1 ? rows.slice(-count) : rows.slice(first, (first += count));
    for (const figure of await model.figures(at, own)) {
      const title = `${figure.title}, ${formatPoint(study.valuesAt(point))}`;
      figures.push(points === 1 ? figure : { ...figure, id: `point-${point + 1}-${figure.id}`, title });
    }
  }
  return figures;
}
