// Slurm's client programs. Nothing goes through a shell, so any path is safe as an argument.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { InputError, quote } from "../../base/errors.ts";

async function call(program: string, args: string[]): Promise<string> {
  // These would change what squeue lists, make scancel ask questions, keep sbatch from returning,
  // or give each task as many threads as the job from which it was submitted.
  const unwanted = /^(SQUEUE_|SCANCEL_|SBATCH_WAIT$|SLURM_CPUS_PER_TASK$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !unwanted.test(name)));
  try {
    return (await promisify(execFile)(program, args, { env, maxBuffer: 2 ** 26 })).stdout;
  } catch (thrown) {
    const { code, stderr, message } = thrown as NodeJS.ErrnoException & { stderr?: string };
    if (code === "ENOENT")
      throw new InputError(`${program} was not found; run on a machine that submits to Slurm`);
    throw new Error(`${program} failed: ${stderr?.trim() || message}`, { cause: thrown });
  }
}

/** The most tasks that one array may have. */
export async function arrayLimit(): Promise<number> {
  const config = await call("scontrol", ["show", "config"]);
  const limits = [...config.matchAll(/\b(?:MaxArraySize|max_array_tasks) *= *(\d+)/g)].map(([, size]) =>
    Number(size),
  );
  if (limits.includes(0)) throw new Error("this cluster allows no job arrays (its MaxArraySize is 0)");
  return Math.min(...limits);
}

/** The array's size, name and script are ours, and it is followed on this cluster as soon as it is submitted. */
const RESERVED = /^(-[aJMW]|--(array|job-name|clusters?|wrap|wait|test-only)(=|$))/;

export function checkSbatchOptions(options: string[]): void {
  const reserved = options.find((option) => RESERVED.test(option));
  if (reserved)
    throw new InputError(
      `--sbatch ${quote(reserved)} cannot be used: rachlab names, sizes and follows the array itself; --workers sets its size`,
    );
}

/** Gives the job's number. */
export async function submit(args: string[]): Promise<string> {
  const output = await call("sbatch", ["--parsable", ...args]);
  // Sites add lines of their own, and a federation adds ";cluster".
  return /^\d+(?=;|$)/m.exec(output)?.[0] ?? output.trim();
}

export interface Task {
  /** The number of its array. */
  array: string;
  state: string;
  ended: boolean;
  /** Why it will wait until someone acts. Slurm accepts such a job, such as one over its partition's time limit. */
  obstacle?: string;
}

/** Of the reason codes in squeue's manual, those that do not pass with time. */
const OBSTACLE = /^Partition|^Invalid|Held|held|PerJob|PerNode|NotAllowed|BadConstraints|NeverSatisfied/;

const ENDED = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)\b/;

/** The tasks with this job name. Slurm forgets those that have ended after some minutes. */
export async function tasksNamed(name: string): Promise<Task[]> {
  const output = await call("squeue", [
    "--noheader",
    "--all",
    "--array",
    "--states=all",
    `--name=${name}`,
    "--format=%F %T %r",
  ]);
  return [...output.matchAll(/^(\d+) (\S+) (.*)/gm)].map(([, array, state, reason]) => ({
    array,
    state,
    ended: ENDED.test(state),
    obstacle: !ENDED.test(state) && OBSTACLE.test(reason) ? reason : undefined,
  }));
}

export async function cancelNamed(name: string): Promise<void> {
  await call("scancel", [`--name=${name}`]);
}
