import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { PowerMatrix } from "../src/completion/index.ts";
import { runPython } from "../test/reference/programs.ts";

/** The seconds that a script of `peers/` reports. `library` is the Python package that it needs. */
export function pythonSeconds(library: string, script: string, ...args: (string | number)[]): number {
  const path = fileURLToPath(new URL(`peers/${script}`, import.meta.url));
  return runPython<{ seconds: number }>(library, path, ...args).seconds;
}

export function knnImputerSeconds({ rows, columns, values }: PowerMatrix): number {
  const folder = mkdtempSync(join(tmpdir(), "rachlab-"));
  const table = Array.from({ length: rows }, (_, i) =>
    Array.from({ length: columns }, (__, j) => values[i * columns + j]),
  );
  try {
    writeFileSync(join(folder, "table.json"), JSON.stringify(table));
    return pythonSeconds("sklearn", "complete_sklearn.py", join(folder, "table.json"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
