// Runs settings of one scheme, many at once as the cases of a study.
import { InputError } from "../../base/errors.ts";
import type { Preparations, Row } from "../../model/model.ts";
import type { Tree } from "../../model/tree.ts";
import { type Plan, type RunOptions, planStudy, preparePlan, simulatePlan } from "../../study/run.ts";
import { withKeys } from "../../study/scenario/edit.ts";
import { Study } from "../../study/study.ts";
import { ProgressMeter } from "../../study/work/progress.ts";
import { type Schedule, thisThread } from "../../study/work/scheduler.ts";

/** Far from any seed that a user would type. */
const otherSeed = (seed: number): number => (seed < 2 ** 52 ? seed + 2 ** 52 : seed - 2 ** 52);

export class Trials {
  /** By setting, why the model refused it. */
  readonly refusals = new Map<string, InputError>();
  private readonly trained = new Map<string, Preparations<unknown>>();
  private replicationsDone = 0;

  /**
   * The race runs on another seed than the scenario's, so the figures that are reported are fresh, and are also
   * those that `rachlab run` gives. A setting is trained once, on the scenario's seed.
   */
  constructor(
    private readonly scenario: Tree & { seed: number },
    private readonly options: Pick<RunOptions, "signal" | "executor">,
    private readonly onReplications: (done: number) => void,
  ) {}

  /** The row of each setting, or nothing where the model refuses it. */
  async rows(
    settings: Tree[],
    replications: number,
    numbers: "shared" | "fresh",
  ): Promise<(Row | undefined)[]> {
    const { seed } = this.scenario;
    const changes = { replications, seed: numbers === "fresh" ? seed : otherSeed(seed) };
    const rows = new Map<Tree, Row>();
    const attempt = async (some: Tree[]): Promise<void> => {
      if (some.length === 0) return;
      try {
        (await this.run(some, changes)).forEach((row, i) => rows.set(some[i], row));
      } catch (error) {
        if (some.length === 1 || !(error instanceof InputError)) return this.refuse(some[0], error);
        // Some refusals come only while a setting runs. Halving finds each of them.
        await attempt(some.slice(0, some.length >> 1));
        await attempt(some.slice(some.length >> 1));
      }
    };
    await attempt(settings.filter((setting) => this.isLegal(setting)));
    return settings.map((setting) => rows.get(setting));
  }

  private refuse(setting: Tree, error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    this.refusals.set(JSON.stringify(setting), error);
  }

  private isLegal(setting: Tree): boolean {
    try {
      new Study(withKeys(this.scenario, setting)).scenarioAt(0);
      return true;
    } catch (error) {
      this.refuse(setting, error);
      return false;
    }
  }

  private plan(settings: Tree[], changes: Tree = {}): Promise<Plan> {
    const scenario = { ...this.scenario, ...changes };
    // Alone, it needs no name, and its errors are then those of a plain run.
    if (settings.length === 1) return planStudy(withKeys(scenario, settings[0]));
    return planStudy({ ...scenario, cases: settings.map((setting, i) => ({ name: i, ...setting })) });
  }

  private async meansOf(plan: Plan, meter: ProgressMeter): Promise<Schedule> {
    const { signal, executor = () => thisThread() } = this.options;
    return { study: plan.study, executor: await executor(plan), signal, meter };
  }

  private async run(settings: Tree[], changes: { replications: number; seed: number }): Promise<Row[]> {
    const plan = await this.plan(settings, changes);
    const [before, planned] = [this.replicationsDone, settings.length * changes.replications];
    const meter = new ProgressMeter(plan.ms, ({ share }) => this.onReplications(before + share * planned));
    const names = settings.map((setting) => JSON.stringify(setting));
    const untrained = settings.filter(
      (_, i) => Object.keys(plan.work[i].preparations ?? {}).length > 0 && !this.trained.has(names[i]),
    );
    if (untrained.length > 0) {
      const training = await this.plan(untrained);
      for (const [i, own] of await preparePlan(training, await this.meansOf(training, meter)))
        this.trained.set(JSON.stringify(untrained[i]), own);
    }
    const prepared = new Map(names.map((name, i) => [i, this.trained.get(name) ?? {}]));
    const rows = await simulatePlan(plan, await this.meansOf(plan, meter), prepared, { curves: () => false });
    this.replicationsDone += planned;
    return rows;
  }
}
