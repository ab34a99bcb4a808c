import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { BaseScenario, Model } from "../model/model.ts";
import { modelNamed } from "./models.ts";
import { displaces, withKey } from "./scenario/edit.ts";
import { type Tree, isTree } from "../model/tree.ts";
import { inForce, parsePoint } from "../model/parse.ts";
import type { PointWork } from "./work/jobs.ts";

function axesOf(sweep: unknown): [string, unknown[]][] {
  if (sweep === undefined || sweep === null) return [];
  const example = "such as traffic.arrivalRate: [150, 300]";
  if (!isTree(sweep))
    throw new InputError(`is ${quote(sweep)}, but must map key paths to lists, ${example}`, "sweep");
  const count = Object.keys(sweep).length;
  if (count > LIMITS.sweptKeys)
    throw new InputError(`has ${count} keys, but at most ${LIMITS.sweptKeys} are allowed`, "sweep");
  return Object.entries(sweep).map(([path, values]) => {
    if (/^(model|sweep)(\.|$)/.test(path)) throw new InputError("cannot be swept", `sweep.${path}`);
    if (Array.isArray(values) && values.length > 0) return [path, values];
    throw new InputError(`is ${quote(values)}, but must be a list of values, ${example}`, `sweep.${path}`);
  });
}

/** Axes are set in order. One that undid an earlier one would label rows with values that they never had. */
function checkIndependent(base: Tree, paths: string[]): void {
  for (const [i, path] of paths.entries()) {
    const undone = paths.slice(0, i).find((earlier) => displaces(base, path, earlier));
    if (undone)
      throw new InputError(`would undo the sweep of ${undone}; sweep one of the two`, `sweep.${path}`);
  }
}

/** The keys of `a` that `b` has too. Only a swept `type` makes the keys of two points differ. */
function sharedKeys(a: unknown, b: unknown): unknown {
  if (!isTree(a) || !isTree(b)) return a;
  const agree = (name: string): boolean => name in b && (typeof a[name] === "object" || a[name] === b[name]);
  return Object.fromEntries(
    Object.keys(a)
      .filter(agree)
      .map((name) => [name, sharedKeys(a[name], b[name])]),
  );
}

/** Checked points are kept while they come to no more JSON than this. Each holds a copy of the files it names. */
const KEPT_CHARACTERS = 16e6;

/** A scenario with its sweep laid out as numbered points; the last swept key changes fastest. */
export class Study {
  readonly model: Model;
  readonly points: number;
  private readonly base: Tree;
  private readonly axes: [string, unknown[]][];
  private readonly kept: BaseScenario[] = [];
  private latest: { point: number; scenario: BaseScenario } | undefined;

  /** `given` has the contents of its files in place. Its points are checked as they are asked for. */
  constructor(readonly given: Tree) {
    const { sweep, ...base } = given;
    this.model = modelNamed(base.model);
    this.base = base;
    this.axes = axesOf(sweep);
    checkIndependent(
      base,
      this.axes.map(([path]) => path),
    );
    this.points = this.axes.reduce((product, [, values]) => product * values.length, 1);
    if (this.points > LIMITS.sweepPoints) {
      throw new InputError(
        `has ${this.points} points, but at most ${LIMITS.sweepPoints} are allowed`,
        "sweep",
      );
    }
  }

  /** The swept keys and their values at a point. */
  valuesAt(point: number): Tree {
    let stride = this.points;
    const entries = this.axes.map(([path, values]) => {
      stride /= values.length;
      return [path, values[Math.floor(point / stride) % values.length]];
    });
    return Object.fromEntries(entries);
  }

  scenarioAt(point: number): BaseScenario {
    if (point < this.kept.length) return this.kept[point];
    if (this.latest?.point !== point) {
      this.latest = { point, scenario: parsePoint(this.model, this.moved(this.base, point)) };
    }
    return this.latest.scenario;
  }

  /** Checks every point. Gives the work of each, and the scenario with its defaults filled in, which runs the same. */
  survey(): { work: PointWork[]; scenario: Tree } {
    const changesKeys = this.axes.some(([path, values]) => path.endsWith("type") || values.some(isTree));
    let filled: unknown = this.scenarioAt(0);
    const rows = this.points * Object.keys(this.scenarioAt(0).schemes).length;
    if (rows > LIMITS.resultRows) {
      throw new InputError(
        `gives ${rows} rows, one for each point and scheme, but at most ${LIMITS.resultRows} are allowed`,
        "sweep",
      );
    }
    const sweptGroups = this.axes.flatMap(([, values]) =>
      values.filter((value) => typeof value === "object"),
    );
    const keptPoints = KEPT_CHARACTERS / JSON.stringify([filled, sweptGroups]).length;
    const work = Array.from({ length: this.points }, (_, point) => {
      const scenario = this.scenarioAt(point);
      if (point < keptPoints) this.kept[point] = scenario;
      if (changesKeys) filled = sharedKeys(filled, scenario);
      return { ...this.model.workload(scenario), replications: scenario.replications };
    });
    const scenario = inForce(this.model, changesKeys ? this.moved(filled as Tree, 0) : (filled as Tree));
    return {
      work,
      scenario: this.axes.length > 0 ? { ...scenario, sweep: Object.fromEntries(this.axes) } : scenario,
    };
  }

  private moved(scenario: Tree, point: number): Tree {
    const values = Object.entries(this.valuesAt(point));
    return values.reduce((changed, [path, value]) => withKey(changed, path, value), scenario);
  }
}
