// `npx tsx bench/beam-quality.ts [table] [targets]`: the table in docs/beam.md of what each gain depends on, and the
// controllers with `sees: receiver` against their targets. It needs the package built, takes about three minutes, and
// exits with 1 on a miss.
import { type Row, run } from "rachlab";

const HOT_SPOT = { model: "beam", replications: 5000, stopBacklog: 10, traffic: { hotspot: "random" } };

const STATIC = { type: "static" };
const TURNED = { type: "fixed", edgesDeg: [0, 60, 120, 180, 240, 300] };
const DDQN = { type: "ddqn", learner: "fused" };
const ADAPTIVE = { type: "adaptive" };
const estimating = (scheme: object): object => ({ ...scheme, sees: "receiver" });
const better = (scheme: object): object => ({ ...scheme, receiver: { anyBeam: true, cancellation: true } });

const SCHEMES: Record<string, object> = {
  "`static`": STATIC,
  "One antenna": { type: "fixed", edgesDeg: [0] },
  "Turned beams": TURNED,
  "`ddqn`, estimate": estimating(DDQN),
  "`ddqn`, true backlog": DDQN,
  "`adaptive`, estimate": estimating(ADAPTIVE),
  "`adaptive`, true backlog": ADAPTIVE,
  "Better receiver: `static`": better(STATIC),
  "Better receiver: turned beams": better(TURNED),
  "Better receiver: `ddqn`, estimate": better(estimating(DDQN)),
  "Better receiver: `adaptive`, estimate": better(estimating(ADAPTIVE)),
  "Better receiver: `adaptive`, true backlog": better(ADAPTIVE),
};

/** The four elements of a static beam then give it the paper's 18 dBi. */
const ARRAY_GAIN = { arrayGain: true, rxGainDbi: 12 };
const FRONT_TO_BACK = { frontToBackDb: 25 };
/** Together they are the paper's 8 dB. */
const FIXED_SHADOWING = { fixedShadowingDb: 4, shadowingDb: 6.93 };

const CELLS: Record<string, object> = {
  "The paper's": {},
  "Array gain": ARRAY_GAIN,
  "Front to back": FRONT_TO_BACK,
  "Fixed shadowing": FIXED_SHADOWING,
  "All three": { ...ARRAY_GAIN, ...FRONT_TO_BACK, ...FIXED_SHADOWING },
};

/** A run with episodes that were cut off counts as endless. */
const delayOf = ({ metrics }: Row): number => metrics.meanDelaySlots.mean ?? Infinity;

function report(met: boolean, text: string): void {
  if (!met) process.exitCode = 1;
  console.log(`${met ? "ok  " : "MISS"} ${text}`);
}

async function table(): Promise<void> {
  const printRow = (entries: string[]): void => console.log(`| ${entries.join(" | ")} |`);
  printRow(["Scheme", ...Object.keys(CELLS)]);
  printRow(["---", ...Object.keys(CELLS).map(() => "---")]);
  let widest = 0;
  for (const [name, scheme] of Object.entries(SCHEMES)) {
    const { rows } = await run({ ...HOT_SPOT, schemes: { scheme }, sweep: { cell: Object.values(CELLS) } });
    printRow([name, ...rows.map((row) => delayOf(row).toFixed(2))]);
    for (const row of rows) widest = Math.max(widest, row.metrics.meanDelaySlots.high! / delayOf(row) - 1);
  }
  console.log(`The 95% intervals are within ±${(100 * widest).toFixed(1)}%.`);
}

async function targets(): Promise<void> {
  for (const seed of [1, 2, 3]) {
    const schemes = { adaptive: estimating(ADAPTIVE), ddqn: estimating(DDQN) };
    const [adaptive, ddqn] = (await run({ ...HOT_SPOT, seed, replications: 10_000, schemes })).rows.map(
      delayOf,
    );
    report(adaptive <= 3.75, `seed ${seed}: adaptive takes ${adaptive.toFixed(3)} slots (target 3.75)`);
    report(ddqn <= 4.9, `seed ${seed}: the DDQN takes ${ddqn.toFixed(3)} slots (target 4.9)`);
  }

  let worst = { excess: -Infinity, where: "" };
  // Light loads have short delays, which take more episodes to compare.
  for (const [arrivalRate, replications] of [
    [10, 100_000],
    [30, 20_000],
    [100, 3000],
    [300, 1000],
    [1000, 300],
  ]) {
    const { rows } = await run({
      ...HOT_SPOT,
      replications,
      traffic: { arrivalRate, hotspotRatio: 1 / 5 },
      schemes: { static: STATIC, adaptive: estimating(ADAPTIVE) },
      sweep: { "cell.beams": [2, 3, 4, 5, 6, 7, 8, 12], "receiver.noiseDbm": [-140, -120, -110] },
    });
    for (let i = 0; i < rows.length; i += 2) {
      const excess = delayOf(rows[i + 1]) / delayOf(rows[i]) - 1;
      if (excess > worst.excess) worst = { excess, where: JSON.stringify({ arrivalRate, ...rows[i].point }) };
    }
  }
  const percent = (100 * worst.excess).toFixed(2);
  report(
    worst.excess < 0.01,
    `even traffic: adaptive is at most ${percent}% behind static (target 1%), at ${worst.where}`,
  );
}

const parts: Record<string, () => Promise<void>> = { table, targets };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
