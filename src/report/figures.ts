import type { Figure } from "../model/figure.ts";
import { metricsOfResult } from "../model/metrics.ts";
import type { Row } from "../model/model.ts";
import { DRAWN_POINTS, type Result } from "../study/run.ts";
import { Study } from "../study/study.ts";
import { pointsInOrder, rowsByPoint, withRequired } from "../study/verdicts.ts";
import { type Names, namesIn } from "./names.ts";
import { type MetricFigure, caseFigures, sweepFigures, withNotes } from "./sweep.ts";

/** A larger study gets the figures of a few single points only. */
const MOST_DRAWN_POINTS = 8;
/** More cases than this do not fit along an axis. */
const MOST_COMPARED_CASES = 12;

export interface FigureSets {
  /** Those across the sweep and the cases. */
  across: MetricFigure[];
  /** Those of single points, whose name is empty where there is no other. */
  points: { name: string; id: string; figures: Figure[] }[];
  /** Says so, if some points have no figures. */
  leftOut?: string;
}

/** All points of a small study. Else the worst, the first cases, or the ends of a sweep. */
function drawnPoints(
  { require, rows }: Result,
  { points, cases }: Study,
  byPoint: Row[][],
): [number[], string?] {
  const ordered = pointsInOrder(rows);
  if (points <= MOST_DRAWN_POINTS) return [ordered];
  if (!require && cases.length === 0) return [[0, points - 1], "the first and the last"];
  const drawn = ordered.filter((point) => byPoint[point][0].curves).slice(0, DRAWN_POINTS);
  return [drawn, `the ${require ? "worst" : "first"} ${drawn.length}`];
}

function figuresAcross(result: Result, { model, cases }: Study, all: Row[], names: Names): MetricFigure[] {
  const metrics = withRequired(metricsOfResult(model, result), result);
  const compared = [...new Set(result.rows.map(({ point }) => point.case))].slice(0, MOST_COMPARED_CASES);
  const rows = compared.flatMap((name) => all.filter(({ point }) => point.case === name));
  const figures = [...(model.sweepFigures?.(rows, names.point) ?? []), ...sweepFigures(metrics, rows, names)];
  if (cases.length <= compared.length) return figures;
  const some = `The ${result.require ? "worst" : "first"} ${compared.length} of ${cases.length} cases are drawn.`;
  const named = figures.map((figure) => withNotes(figure, some));
  const spread = caseFigures(metrics, all, names, cases.length);
  // The worst cases are an answer, and the first ones only a sample.
  return result.require ? [...named, ...spread] : [...spread, ...named];
}

export async function figureSetsOf(result: Result): Promise<FigureSets> {
  const study = new Study(result.scenario);
  const names = namesIn(result.scenario);
  const byPoint = rowsByPoint(result.rows);
  const [drawn, which] = drawnPoints(result, study, byPoint);
  const points: FigureSets["points"] = [];
  for (const point of drawn) {
    const figures = await study.model.figures(study.scenarioAt(point), byPoint[point]);
    const name = study.points > 1 ? names.point(study.valuesAt(point)) : "";
    points.push({ name, id: `point-${point + 1}`, figures });
  }
  return {
    across: study.points > 1 ? figuresAcross(result, study, byPoint.flat(), names) : [],
    points,
    leftOut:
      which &&
      `Of the ${study.points} points, only ${which} have figures of their own. To see those of another, run it alone.`,
  };
}

/** The same figures in one list, with distinct ids, and each titled and captioned to stand alone. */
export function listOf({ across, points, leftOut }: FigureSets): Figure[] {
  const ofPoints = points.flatMap(({ name, id, figures }) =>
    figures.map((figure, i) =>
      name
        ? withNotes(
            { ...figure, id: `${id}-${figure.id}`, title: `${figure.title}, ${name}` },
            i === 0 && leftOut,
          )
        : figure,
    ),
  );
  return [...across, ...ofPoints];
}

export const figuresOf = async (result: Result): Promise<Figure[]> => listOf(await figureSetsOf(result));
