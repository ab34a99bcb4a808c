import { InputError, quote } from "../../base/errors.ts";
import type { Context } from "../../model/model.ts";
import type { Study } from "../study.ts";
import type { Job } from "./jobs.ts";
import { type Tally, TallyTree, tallyOf } from "./tally.ts";

/** The figures of one step of training. */
export type Observed = Record<string, number | null>;

/** What the thread that performs a job provides. */
export interface Surroundings {
  signal?: AbortSignal;
  /** Told the share of the job that is done, a few times a second. */
  onShare?: (share: number) => void;
  /** Gives the default export of a user's module. Without it, modules are refused. */
  loadModule?: (path: string) => Promise<unknown>;
  observe?: (values: Observed) => void;
}

const BREATH_MS = 40;
let lastBreath = 0;

/** Lets waiting events run. A message is the one way to do so that has no minimum delay in Node and browsers alike. */
function breathe(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

export function createContext({ signal, onShare, loadModule, observe }: Surroundings): Context {
  return {
    observe,
    async tick(share) {
      if (performance.now() - lastBreath > BREATH_MS) {
        onShare?.(share);
        await breathe();
        lastBreath = performance.now();
      }
      signal?.throwIfAborted();
    },
    async load<F>(module: string | F) {
      if (typeof module !== "string") return module;
      if (loadModule) return (await loadModule(module)) as F;
      throw new InputError(
        `the module ${quote(module)} is not loaded here: pass its function instead, or use rachlab/node`,
      );
    },
  };
}

/** Does one job on this thread. Workers and cluster tasks come here too. */
export async function performJob(study: Study, job: Job, surroundings: Surroundings): Promise<unknown> {
  const { model } = study;
  const context = createContext(surroundings);
  if ("prepare" in job) {
    const { point, scheme, index } = job.prepare;
    return model.prepare!(study.scenarioAt(point), scheme, index, context);
  }

  const tallies: Tally[] = [];
  for (const part of job.parts) {
    const scenario = study.scenarioAt(part.point);
    const { blockSize } = model.workload(scenario);
    const blocks = new TallyTree();
    for (let done = 0; done < part.count; done += blockSize) {
      const block = { first: part.first + done, count: Math.min(blockSize, part.count - done) };
      const tick = (share: number): Promise<void> =>
        context.tick((tallies.length + (done + share * block.count) / part.count) / job.parts.length);
      await tick(0);
      blocks.add(tallyOf(await model.simulate(scenario, block, part.prepared, { ...context, tick })));
    }
    tallies.push(blocks.take());
  }
  return tallies;
}
