// The two kinds of benchmark. Files in `cases/` export lists of them; `main.ts` times and reports them.

export type Size = "small" | "paper" | "large";

/** A kernel against rivals in the same process. It must also run in a browser. */
export interface KernelCase<Answer = unknown> {
  kernel: string;
  size: Size;
  /** The size in the kernel's own terms: "400x200x500". */
  shape: string;
  /** Builds the inputs. Each side then does the whole job, input checks and copies included. */
  setUp(): Contest<Answer> | Promise<Contest<Answer>>;
  /** The least speed-up over a rival, where this kernel has a target of its own. */
  targets?: { js?: number; tfjs?: number };
}

export interface Contest<Answer> {
  wasm(): Answer;
  js(): Answer;
  /** Loads tfjs, which the playground leaves out, and gives its side. */
  loadTfjs?(): Promise<() => Answer>;
  /** Whether two first answers are the same, to the kernel's stated accuracy. A timing counts only if so. */
  agree(ours: Answer, theirs: Answer): boolean;
}

/** A feature against something else that does the same job. Node only. */
export interface FeatureCase {
  name: string;
  /** What one unit of work is: "episode". */
  unit: string;
  /** Builds the inputs, and returns a function that does some work and says how many units it did. */
  setUp(): Promise<() => number | Promise<number>>;
  rivals: Rival[];
  /** The README quotes this feature's ratio. */
  headline?: boolean;
}

export interface Rival {
  name: string;
  /** The least ratio of the rival's time to ours. */
  target?: number;
  /** Seconds a unit. Throws `Unavailable` where the rival cannot run here. */
  seconds(): number | Promise<number>;
}
