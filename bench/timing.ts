// benchmark.js, set up to run in Node, a page or a worker alike.
import library from "benchmark";
import lodash from "lodash";

const Benchmark = library.runInContext({ _: lodash }) as typeof library;
// Its browser mode compiles tests through a script tag, and looks itself up in the global scope.
Benchmark.support.browser = false;
Object.assign(globalThis, { Benchmark });

export interface Timing {
  /** The mean time of one call. */
  seconds: number;
  /** Half the 95% interval, as a share of the mean. */
  error: number;
}

function timingOf({ stats, error }: library): Timing {
  if (error) throw error;
  if (!(stats.mean > 0)) throw new Error("The clock is too coarse to time this.");
  return { seconds: stats.mean, error: stats.rme / 100 };
}

/** Times a function for about `budgetS` seconds, and at least five samples. */
export function time(work: () => unknown, budgetS: number): Timing {
  const sink = { value: undefined as unknown };
  const fn = (): void => void (sink.value = work());
  // Long enough for the optimising compilers to have taken over.
  const start = performance.now();
  let calls = 0;
  for (; performance.now() - start < 300 * budgetS; calls++) fn();
  // A sample is long from the first: a browser's clock may see a short one as no time, on which the library gives up.
  const minTime = budgetS / 20;
  const initCount = Math.ceil((1000 * minTime * calls) / (performance.now() - start));
  return timingOf(new Benchmark({ fn, maxTime: budgetS, minTime, initCount, minSamples: 5 }).run());
}

/** As `time`, for work that may return a promise. */
export function timeAsync(work: () => unknown, budgetS: number): Promise<Timing> {
  return new Promise<library>((resolve, reject) => {
    const fn = (deferred: library.Deferred): void =>
      void Promise.resolve()
        .then(work)
        .then(() => deferred.resolve(), reject);
    const benchmark: library = new Benchmark({
      fn,
      defer: true,
      maxTime: budgetS,
      minSamples: 5,
      onComplete: () => resolve(benchmark),
    });
    benchmark.run();
  }).then(timingOf);
}
