// Runs the programs that we are measured against. Each runs on one core.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Unavailable } from "./case.ts";

/** A file of the independent references, which live outside the project in the folder RACHLAB_PEERS names. */
export function peerFile(name: string): string {
  if (!process.env.RACHLAB_PEERS) throw new Unavailable("RACHLAB_PEERS is not set");
  const path = resolve(process.env.RACHLAB_PEERS, name);
  if (!existsSync(path)) throw new Unavailable(`${name} is not in RACHLAB_PEERS`);
  return path;
}

/** Runs a program and parses the JSON on its last line of output. */
export function runJson<T>(program: string, args: string[]): T {
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...inherited } = process.env;
  const threads = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  const env = { ...inherited, ...threads, PYTHONDONTWRITEBYTECODE: "1" };
  const output = execFileSync(program, args, { env, encoding: "utf8", maxBuffer: 2 ** 28 });
  return JSON.parse(output.trim().split("\n").at(-1)!) as T;
}

/** As `runJson`, with the Python that RACHLAB_PYTHON names (else python3), if it has `library`. */
export function runPython<T>(library: string, args: string[]): T {
  const python = process.env.RACHLAB_PYTHON ?? "python3";
  if (spawnSync(python, ["-c", `import ${library}`]).status !== 0)
    throw new Unavailable(`${python} has no ${library}`);
  return runJson<T>(python, args);
}
