// Slurm's client programs. Nothing goes through a shell, so any path is safe as an argument.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { InputError } from "../../base/errors.ts";

async function call(program: string, args: string[]): Promise<string> {
  // These would change what squeue lists, or make scancel ask questions.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(SQUEUE|SCANCEL)_/.test(name)),
  );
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
}

const ENDED = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)\b/;

/** The tasks with this job name. Slurm forgets those that have ended after some minutes. */
export async function tasksNamed(name: string): Promise<Task[]> {
  const output = await call("squeue", [
    "--noheader",
    "--all",
    "--array",
    "--states=all",
    `--name=${name}`,
    "--format=%F %T",
  ]);
  return [...output.matchAll(/^(\d+) (\S+)/gm)].map(([, array, state]) => ({
    array,
    state,
    ended: ENDED.test(state),
  }));
}

export async function cancelNamed(name: string): Promise<void> {
  await call("scancel", [`--name=${name}`]);
}
