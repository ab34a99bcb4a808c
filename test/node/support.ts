import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const root = mkdtempSync(join(tmpdir(), "rachlab-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder with these files. Objects are written as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, "case-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof contents === "string" ? contents : JSON.stringify(contents));
  }
  return folder;
}

/** Every file under a folder, with its contents. */
export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.toSorted().map((path) => [path.slice(folder.length + 1), readFileSync(path, "latin1")]),
  );
}

/** Starts `rachlab run` in a folder, after an optional `ulimit`. */
export const start = (cwd, args, ulimit, env) => startCommand(cwd, ["run", ...args], ulimit, env);

export function startCommand(cwd, args, ulimit = "-c 0", env = process.env) {
  const command = [process.execPath, resolve("build/cli/rachlab.js"), ...args];
  const child = spawn("/bin/sh", ["-c", `ulimit ${ulimit} && exec "$@"`, "sh", ...command], { cwd, env });
  const output = { stdout: "", stderr: "" };
  for (const name in output) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const done = new Promise((finish) =>
    child.on("close", (code, signal) => finish({ code, signal, ...output })),
  );
  return { child, output, done };
}

export const cli = (cwd, args, ulimit) => start(cwd, args, ulimit).done;

export async function until(condition) {
  for (const deadline = Date.now() + 120_000; !condition(); await sleep(20)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${condition}`);
  }
}

/** A study of a few jobs at each of several points. */
export const SWEEP = {
  model: "beam",
  replications: 6000,
  schemes: { static: { type: "static" }, random: { type: "random" } },
  sweep: { "traffic.arrivalRate": [200, 300] },
};

export const withModule = (module, rest = {}) => ({
  model: "beam",
  replications: 5,
  schemes: { own: { type: "custom", module } },
  ...rest,
});

const GATE = `
import { appendFileSync, existsSync, readFileSync } from "node:fs";
const beside = (name) => new URL(name, import.meta.url);
// What the check for state plays again, here or in a copy of this module, is no visit.
const visited = new Set(import.meta.url.includes("?") ? [1, 2, 3, 4, 5, 6] : []);
export default (backlog, { slot, preambles: point }) => {
  if (slot === 0 && visited.size < visited.add(point).size) appendFileSync(beside("visits"), String(point));
  while (slot === 0 && point === 4 && existsSync(beside("hold"))) {
    if (readFileSync(beside("hold"), "utf8") === "exit") process.exit(3);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  return [0, 90, 180];
};`;

/**
 * A folder whose study.json has the points 1 to 6, one job each. Point 4 never returns while the file "hold" exists,
 * and exits if that says "exit".
 */
export function gatedStudy() {
  const scenario = withModule("./gate.mjs", {
    replications: 1,
    traffic: { arrivalRate: 0.3, arrivalSlots: 40_000 },
    maxSlots: 41_000,
    sweep: { "cell.preambles": [1, 2, 3, 4, 5, 6] },
  });
  const folder = folderWith({ "study.json": scenario, "gate.mjs": GATE, visits: "", hold: "" });
  const visits = () => readFileSync(join(folder, "visits"), "utf8");
  return {
    folder,
    /** The points begun since the gate was last opened, as digits. */
    visits,
    /** Waits until point 4 is held and `count` jobs are saved in the folder `out`. */
    held: (out, count) =>
      until(
        () =>
          visits().includes("4") &&
          Object.values(journalsIn(join(folder, out)))
            .join("")
            .match(/^\S+\n/gm)?.length === count,
      ),
    open() {
      writeFileSync(join(folder, "visits"), "");
      rmSync(join(folder, "hold"));
    },
    /** What an undisturbed run on one worker prints. */
    expected: async () => (await cli(folder, ["study.json", "--json", "--workers", "1"])).stdout,
  };
}

export function journalsIn(out) {
  const names = readdirSync(join(out, "checkpoints")).filter((name) => name.endsWith(".journal"));
  const paths = names.map((name) => join(out, "checkpoints", name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "latin1")]));
}

/** Quick studies of each model, cut into several jobs. */
export const STUDIES = {
  beam: SWEEP,
  training: {
    model: "beam",
    replications: 20,
    schemes: {
      ddqn: { type: "ddqn", learner: "fused", episodes: 8, trainings: 2, validation: { episodes: 5 } },
    },
  },
  cran: {
    model: "cran",
    replications: 11,
    frames: 1,
    schemes: { baseline: { type: "baseline" }, centroid: { type: "centroid" } },
  },
  rach: {
    model: "rach",
    replications: 40,
    schemes: { plain: {} },
    sweep: { "traffic.devices": [10_000, 20_000] },
  },
};
