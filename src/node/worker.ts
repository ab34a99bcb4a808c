// The entry of a worker thread.
import { workerData } from "node:worker_threads";
import { createRandom } from "../kernels/random.ts";
import { type CustomClassifier, checkedScores } from "../links/classifiers/custom.ts";
import type { Frame } from "../links/frame.ts";
import { failureOf } from "../study/work/failure.ts";
import { seeded } from "../study/work/modules.ts";
import { type Answer, serveJobs } from "../study/work/serve.ts";
import { moduleLoader } from "./modules.ts";

// Standard output is for results, so what a module prints goes to standard error.
globalThis.console = new console.Console(process.stderr);

const loadModule = moduleLoader(workerData);
let classifier: { call: CustomClassifier; tools: Parameters<CustomClassifier>[1] } | undefined;

/** The other side of classifier-thread.ts. The tools cannot be sent, so they live here. */
async function score({ path, seed, frame }: { path: string; seed: number; frame: Frame }): Promise<Answer> {
  try {
    classifier ??= {
      call: seeded((await loadModule(path)) as CustomClassifier, { seed }),
      tools: { random: createRandom({ seed, stream: "classifier" }), memory: {} },
    };
    const count = frame.unknown.sector.length;
    const scores = checkedScores(await classifier.call(frame, classifier.tools), count);
    return { result: { scores, remembers: Reflect.ownKeys(classifier.tools.memory).length > 0 } };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

serveJobs(loadModule, { score });
