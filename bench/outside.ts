import { fileURLToPath } from "node:url";
import { runPython } from "../test/reference/programs.ts";

/** The seconds that a script of `peers/` reports. `library` is the Python package that it needs. */
export function pythonSeconds(library: string, script: string, ...args: (string | number)[]): number {
  const path = fileURLToPath(new URL(`peers/${script}`, import.meta.url));
  return runPython<{ seconds: number }>(library, path, ...args).seconds;
}
