// Clusters often limit a process's address space (`ulimit -v`). Node reserves 10 GB of it for each
// WebAssembly memory, unless it is started with a flag that makes the code check its own bounds.
import { existsSync, readFileSync } from "node:fs";
import { ENDING_SIGNALS } from "./leftovers.ts";

const FLAG = "--disable-wasm-trap-handler";
const LIMITS_FILE = "/proc/self/limits";
const RELAUNCHED = "RACHLAB_RELAUNCHED";

/** In bytes; Infinity where there is none. Only Linux enforces one. */
function addressLimit(): number {
  const limits = existsSync(LIMITS_FILE) ? readFileSync(LIMITS_FILE, "utf8") : "";
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity);
}

/** Node itself takes about this much, and so may a busy thread. */
const GIGABYTE = 2 ** 30;
const PAGE_BYTES = 2 ** 16;
/** A thread has up to three memories, and as much again is left for everything else. */
const SHARES_A_THREAD = 6;

export function threadsThatFit(): number {
  return Math.max(1, Math.floor(addressLimit() / GIGABYTE) - 1);
}

/** Caps each WebAssembly memory. Even with the flag, the first few would reserve all the space that there is. */
export async function shareAddressSpace(threads: number): Promise<void> {
  const bytes = (addressLimit() - GIGABYTE) / (SHARES_A_THREAD * threads);
  if (bytes === Infinity) return;
  const pages = Math.min(2 * GIGABYTE, Math.max(GIGABYTE / 16, bytes)) / PAGE_BYTES;
  (await import("node:v8")).setFlagsFromString(`--wasm-max-mem-pages=${Math.floor(pages)}`);
}

/** For the start of a program. Under a limit, it runs the program again with the flag, and exits as that does. */
export async function fitAddressLimit(): Promise<void> {
  if (process.env[RELAUNCHED] && process.channel) {
    // Do not outlive the process that the user knows of, even if that was killed.
    process.once("disconnect", () => process.kill(process.pid, "SIGTERM"));
    process.channel.unref();
  }
  if (process.execArgv.includes(FLAG) || addressLimit() === Infinity) return shareAddressSpace(1);

  const [{ fork }, { constants }] = await Promise.all([import("node:child_process"), import("node:os")]);
  const child = fork(process.argv[1], process.argv.slice(2), {
    execArgv: [...process.execArgv, FLAG],
    // The C library would reserve 64 MB more for each thread.
    env: { MALLOC_ARENA_MAX: "2", ...process.env, [RELAUNCHED]: "1" },
    // Out of the terminal's reach, so that each Ctrl-C arrives once, from here.
    detached: true,
  });
  for (const signal of ENDING_SIGNALS) process.on(signal, () => child.kill(signal));
  await new Promise(() =>
    child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal!])),
  );
}
