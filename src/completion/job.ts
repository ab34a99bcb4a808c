import type { Engine } from "../wasm/engine.ts";

/** What the steps of one completion share. */
export interface Job {
  engine: Engine;
  seed: number;
  /** Lets other events run, and throws once the work is cancelled. */
  pause(): Promise<void>;
  /** Told the share of this step that is done. */
  report(share: number): void;
}

/** The job of a step that takes the progress from one share to another. */
export function part(job: Job, from: number, to: number): Job {
  return { ...job, report: (share) => job.report(from + share * (to - from)) };
}
