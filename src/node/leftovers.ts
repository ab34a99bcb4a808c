// Files that must not outlast the process: half-written outputs and locks.
import { rmSync } from "node:fs";

/** The signals by which a user, a system or a closed terminal asks a process to end. */
export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export const leftovers = new Set<string>();

/** For a process that is about to end without waiting for its work to tidy up. */
export function removeLeftovers(): void {
  for (const path of leftovers) rmSync(path, { force: true });
}
