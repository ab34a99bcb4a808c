// The figures of a training while it goes on. This runs in a worker.
import { trainingCurves, trainingFigures } from "../../learn/curves.ts";
import type { Figure } from "../../model/figure.ts";
import type { TrainingStep } from "../../study/run.ts";

const REDRAW_MS = 200;

/** Follows the first training of each scheme at the first point, as a result's figures do. */
export function followTraining(show: (figures: Figure[]) => void): (step: TrainingStep) => void {
  const histories = new Map<string, Parameters<typeof trainingCurves>[0]>();
  let shownAt = performance.now();
  return ({ point, index, scheme, values }) => {
    if (point > 0 || index > 0) return;
    if (!histories.has(scheme)) histories.set(scheme, { loss: [], actionValue: [] });
    const { loss, actionValue } = histories.get(scheme)!;
    loss.push(values.loss);
    actionValue.push(values.actionValue!);
    if (performance.now() - shownAt < REDRAW_MS) return;
    const rows = [...histories].map(([label, history]) => ({
      point: {},
      scheme: label,
      metrics: {},
      curves: trainingCurves(history),
    }));
    show(trainingFigures(rows, "devices"));
    shownAt = performance.now();
  };
}
