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

/** The clusters to which the environment sends `sbatch`, with commas between. None means this one. */
export function namedClusters(): string | undefined {
  return process.env.SBATCH_CLUSTERS || process.env.SLURM_CLUSTERS || undefined;
}

const on = (clusters: string | undefined): string[] => (clusters ? [`--clusters=${clusters}`] : []);

/** The most tasks that one array may have, as far as the configuration tells. */
export async function arrayLimit(clusters: string | undefined): Promise<number> {
  // scontrol asks one cluster at a time.
  const each = clusters === undefined ? [undefined] : clusters.split(",").filter((name) => name !== "all");
  const configs = await Promise.all(each.map((name) => call("scontrol", [...on(name), "show", "config"])));
  const limits = [...configs.join().matchAll(/\b(?:MaxArraySize|max_array_tasks) *= *(\d+)/g)].map(
    ([, size]) => Number(size),
  );
  if (limits.includes(0)) throw new Error("this cluster allows no job arrays (its MaxArraySize is 0)");
  return Math.min(...limits);
}

/** The array's size, name and script are ours, and it is followed as soon as it is submitted. */
const RESERVED = /^(-[aJMW]|--(array|job-name|clusters?|wrap|wait|test-only)(=|$))/;

export function checkSbatchOptions(options: string[]): void {
  const reserved = options.find((option) => RESERVED.test(option));
  if (reserved)
    throw new InputError(
      `--sbatch ${quote(reserved)} cannot be used: rachlab names, sizes and follows the array itself; --workers sets its size`,
    );
}

/** Gives the job's number, and its cluster if Slurm names one. */
export async function submit(args: string[]): Promise<{ array: string; cluster?: string }> {
  const output = await call("sbatch", ["--parsable", ...args]);
  // Sites add lines of their own.
  const [, array = output.trim(), cluster] = /^(\d+)(?:;(\S+))?$/m.exec(output) ?? [];
  return { array, cluster };
}

/** Whether sbatch might take a smaller array. Each task counts towards a cap on submitted jobs. */
export function isTooLarge({ message }: Error): boolean {
  // Some releases name no limit, and say only "job submit limit, user's size and/or time limits".
  const named = /error: ((?:Assoc|QOS|Max)\w+)/.exec(message)?.[1];
  return named ? named.includes("Submit") : /job submit limit|Invalid job array spec/.test(message);
}

export interface Task {
  /** The number of its array. */
  array: string;
  state: string;
  ended: boolean;
  /** Why it waits, unless it only waits its turn. Slurm accepts jobs that can never start. */
  obstacle?: string;
}

/** Slurm has a hundred reasons, and adds more. All but these are worth telling. */
const ORDINARY = /^(None|Priority|Resources|BeginTime|Prolog|Cleaning|SchedDefer|WaitingForScheduling|)$/;
const WAITING = /^(PENDING|\w+_HOLD|SPECIAL_EXIT)$/;

const ENDED =
  /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|REVOKED|TIMEOUT)\b/;

/** The tasks with this job name. Slurm forgets those that have ended after some minutes. */
export async function tasksNamed(name: string, clusters: string | undefined): Promise<Task[]> {
  const output = await call("squeue", [
    ...on(clusters),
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
    obstacle: WAITING.test(state) && !ORDINARY.test(reason) ? reason : undefined,
  }));
}

export async function cancelNamed(name: string, clusters: string | undefined): Promise<void> {
  await call("scancel", [...on(clusters), `--name=${name}`]);
}
