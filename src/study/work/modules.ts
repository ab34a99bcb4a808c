// Users' modules in a study. A thread keeps a module for all its jobs, so one that remembers anything from one
// replication to the next would give rows that depend on how the jobs were shared out. A few replications are
// therefore played again, and a module that changes their outcome is refused. A harmless cache changes nothing.
import { InputError } from "../../base/errors.ts";
import { type Random, type StreamAddress, createRandom } from "../../kernels/random.ts";
import type { BaseScenario, Context, Outcome } from "../../model/model.ts";
import type { Surroundings } from "../../model/context.ts";
import { isTree } from "../../model/tree.ts";
import type { Study } from "../study.ts";

type Callback = (...args: unknown[]) => unknown;

/** The same function, in which `Math.random` is a stream that follows the seed. */
export function seeded<F>(callback: F, address: StreamAddress): F {
  let random: Random | undefined;
  const draw = (): number => (random ??= createRandom({ ...address, stream: "module" })).uniform();
  const wrapped: Callback = (...args) => {
    const stock = Math.random;
    Math.random = draw;
    try {
      return (callback as Callback)(...args);
    } finally {
      Math.random = stock;
    }
  };
  return wrapped as F;
}

/** The context of a block of replications that begins at `first`. Blocks are the same for any number of workers. */
export function blockContext(context: Context, { seed }: BaseScenario, first: number): Context {
  return {
    ...context,
    load: async (module) => seeded(await context.load(module), { seed, replication: first }),
  };
}

/** Functions that may draw random numbers of their own, as a policy in Python may. They run on one thread, in order. */
export const exempt = new WeakSet<object>();

function modulesIn(value: unknown): unknown[] {
  if (!isTree(value) || exempt.has(value.module as object)) return [];
  return value.type === "custom" && value.module ? [value.module] : Object.values(value).flatMap(modulesIn);
}

/** A point's scenario with only the schemes that call a module as they are played. A network's module only builds it. */
function customPart(study: Study, point: number): BaseScenario {
  const scenario = study.scenarioAt(point);
  const { preparations = {} } = study.model.workload(scenario);
  const custom = Object.entries(scenario.schemes).filter(
    ([label, scheme]) => !preparations[label] && modulesIn(scheme).length > 0,
  );
  return { ...scenario, schemes: Object.fromEntries(custom) };
}

/** The same context, with a newly imported copy of each module where there can be one. */
function withCopies(context: Context, loadModule: Surroundings["loadModule"]): Context {
  const copies = new Map<string, Promise<unknown>>();
  function load<F>(module: string | F): Promise<F> {
    if (typeof module !== "string" || !loadModule) return context.load(module);
    if (!copies.has(module)) copies.set(module, loadModule(module, { copy: true }));
    return copies.get(module) as Promise<F>;
  }
  return { ...context, load };
}

/** Whether `again` holds the first replications of `played`. */
function repeats(played: Outcome, again: Outcome): boolean {
  return Object.entries(again.values).every(([name, values]) =>
    Array.from(values).every((value, i) => Object.is(value, played.values[name][i])),
  );
}

/** One in this many of a point's replications is played again, and at most `MOST_REPLAYED`. */
const REPLAYED_ONE_IN = 50;
const MOST_REPLAYED = 16;

/** The modules that this thread has checked. */
const checked = new WeakMap<Study, Set<unknown>>();

interface Played {
  point: number;
  first: number;
  count: number;
  outcomes: Outcome[][];
}

/** Checks a block that has just been played, if it is this thread's first with some module, or the study's last. */
export async function checkRepeatable(
  study: Study,
  { point, first, count, outcomes }: Played,
  context: Context,
  loadModule: Surroundings["loadModule"],
): Promise<void> {
  const { schemes, replications } = study.scenarioAt(point);
  const known = checked.get(study) ?? new Set();
  checked.set(study, known);
  const unchecked = modulesIn(schemes).filter((module) => !known.has(module));
  const lastPoint = study.points - 1;
  const isLast = point === lastPoint && first + count === replications && point + replications > 1;
  if (unchecked.length === 0 && !isLast) return;
  for (const module of unchecked) known.add(module);

  async function play(at: number, block: { first: number; count: number }, using: Context) {
    const scenario = customPart(study, at);
    const labels = Object.keys(scenario.schemes);
    if (labels.length === 0) return [];
    const all = await study.model.simulate(
      scenario,
      { ...block, curves: false },
      {},
      blockContext(using, scenario, block.first),
    );
    return labels.map((label, i) => ({ label, outcome: all[i][0] }));
  }
  async function replay(size: number, using: Context): Promise<void> {
    for (const { label, outcome } of await play(point, { first, count: size }, using)) {
      if (repeats(outcomes[Object.keys(schemes).indexOf(label)][0], outcome)) continue;
      throw new InputError(
        "its module gave another result when a replication was played again, so no row could be trusted. " +
          "It must remember nothing from other replications: keep state in the `memory` that it is given, " +
          "or reset it at slot 0 in a beam controller. Take random numbers from the `random` that it is given.",
        `schemes.${label}`,
      );
    }
  }

  const some = Math.min(count, MOST_REPLAYED, 1 + Math.ceil(replications / REPLAYED_ONE_IN));
  if (unchecked.length > 0) {
    // Twice where it is cheap, since state that goes round in a cycle may be back at its start.
    for (const size of new Set([1, some])) await replay(size, context);
  }
  if (unchecked.length > 0 && lastPoint > 0) {
    // A module may keep what it saw at the first point that it met, so a copy meets another point first.
    const copies = withCopies(context, loadModule);
    await play(point === lastPoint ? 0 : lastPoint, { first: 0, count: 1 }, copies);
    await replay(some, copies);
  }
  // A module may change only after many calls, which a copy has not had.
  if (isLast) await replay(some, withCopies(context, loadModule));
}
