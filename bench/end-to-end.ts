// Times each feature as a user meets it: a fresh process, through the built package's API and its CLI.
import { spawnSync } from "node:child_process";

export interface EndToEndCase {
  name: string;
  /** Writes the files that it reads. */
  setUp?: () => unknown;
  /** The arguments of `rachlab`. */
  cli: string[];
  /** A module that does the same through the package. */
  api: string;
  /** The most that the CLI may take beyond a Node that does nothing, and the most memory that it may hold. */
  targets?: { extraMs?: number; peakMb?: number };
}

interface Cost {
  seconds: number;
  peakMb: number;
}

export interface EndToEndResult {
  name: string;
  ways: (Cost & { way: string })[];
  verdict: string;
}

const REPORT_PEAK = `data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

/** A child's peak starts from its parent's memory, so the child that is weighed is started by a bare Node. */
const RELAY = `child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: "inherit" })`;

/** The median of up to 21 runs, within about five seconds. */
function cost(args: string[]): Cost {
  const node = (...all: string[]): string => {
    const { status, stderr } = spawnSync(process.execPath, all, {
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    });
    if (status !== 0) throw new Error(stderr);
    return stderr;
  };
  const peakMb =
    Number(/peak (\d+)/.exec(node("-e", RELAY, "--", "--import", REPORT_PEAK, ...args))![1]) / 1024;
  const times: number[] = [];
  for (let spent = 0; times.length < 21 && spent < 5; spent += times.at(-1)!) {
    const start = performance.now();
    node(...args);
    times.push((performance.now() - start) / 1000);
  }
  return { seconds: times.toSorted((a, b) => a - b)[times.length >> 1], peakMb };
}

export function measureEndToEnd({ name, setUp, cli, api, targets = {} }: EndToEndCase): EndToEndResult {
  setUp?.();
  const command = cost(["build/cli/rachlab.js", ...cli]);
  const ways = [
    { way: "CLI", ...command },
    { way: "API", ...cost(["--input-type=module", "-e", api]) },
  ];
  const judge = (value: number, most: number, what: string): string =>
    `; ${Math.round(value)} ${what} (target ${most}: ${value <= most ? "met" : "MISSED"})`;
  let verdict = targets.peakMb ? judge(command.peakMb, targets.peakMb, "MB") : "";
  if (targets.extraMs)
    verdict += judge(
      1000 * (command.seconds - cost(["-e", ""]).seconds),
      targets.extraMs,
      "ms over bare Node",
    );
  return { name, ways, verdict };
}
