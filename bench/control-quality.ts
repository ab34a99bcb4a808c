// `npx tsx bench/control-quality.ts [study] [lte] [nbiot] [t300] [ddqn]`: the controllers against their targets and the
// best fixed settings that `tune` finds. It needs the package built, takes about fifteen minutes, and exits with 1 on a miss.
import { type Row, run, tune } from "rachlab";

const FEEDBACK = { control: { type: "feedback" } };
const STUDY_CELL = { model: "rach", rach: { maxTransmissions: 200 } };
const CUTOFF_S = 7200;

/** A kind of fixed barring, and its keys that `tune` sets. */
interface Kind {
  barring: object;
  vary: Record<string, null>;
}
const BACKOFF = { "rach.backoffMs": null };
const FACTOR = {
  barring: { type: "fixed" },
  vary: { ...BACKOFF, "schemes.fixed.barring.factor": null, "schemes.fixed.barring.timeS": null },
};
const ROTATION = {
  barring: { type: "rotating" },
  vary: { ...BACKOFF, "schemes.fixed.barring.rotateMs": null },
};
const NO_BARRING = { barring: { type: "none" }, vary: BACKOFF };

function report(met: boolean, text: string): void {
  if (!met) process.exitCode = 1;
  console.log(`${met ? "ok  " : "MISS"} ${text}`);
}

/** A run that does not get there by its cutoff counts as endless. */
const valueOf = ({ metrics }: Pick<Row, "metrics">, metric: string): number =>
  metrics[metric].mean ?? Infinity;
const rowOf = async (scenario: object, scheme: object): Promise<Row> =>
  (await run({ ...scenario, schemes: { scheme } })).rows[0];

async function bestFixed(
  scenario: object,
  kinds: Kind[],
  question: { minimise: string; require?: string },
): Promise<{ value: number; setting: string }> {
  let best = { value: Infinity, setting: "none" };
  for (const { barring, vary } of kinds) {
    const [row] = (await tune({ ...scenario, schemes: { fixed: { barring } } }, { ...question, vary })).rows;
    const value = row.values ? valueOf(row as Pick<Row, "metrics">, question.minimise) : Infinity;
    if (value < best.value) best = { value, setting: Object.values(row.values!).join(", ") };
  }
  return best;
}

const LEAST_DELAY = { minimise: "meanDelayMs", require: "successProbability>=0.999" };

async function study(): Promise<void> {
  for (const [devices, lateCollisions, targetMs] of [
    [10_000, false, 30],
    [20_000, false, 550],
    [30_000, false, 2150],
    [40_000, false, 3900],
    [30_000, true, 4500],
  ] as const) {
    const row = await rowOf(
      { ...STUDY_CELL, replications: 200, traffic: { devices } },
      { ...FEEDBACK, lateCollisions },
    );
    const [delayMs, success] = [valueOf(row, "meanDelayMs"), valueOf(row, "successProbability")];
    const name = `${devices} devices${lateCollisions ? ", late collisions" : ""}`;
    const figures = `${(100 * success).toFixed(2)}% connect, in ${delayMs.toFixed(0)} ms (target ${targetMs})`;
    report(success >= 0.999 && delayMs <= targetMs, `${name}: ${figures}`);
  }
}

/** A collapsed cell costs the most to simulate, so a search follows no setting for longer than this many times feedback's time. */
const SEARCH_REACH = 3;

/** The time to connect 99%, at each load. */
async function realCell(
  name: string,
  cell: object,
  kinds: Kind[],
  loads: number[],
  fullLoad: number,
): Promise<void> {
  let logSum = 0;
  for (const devices of loads) {
    const scenario = { model: "rach", cutoffS: CUTOFF_S, ...cell, sweep: { "traffic.devices": [devices] } };
    const plainS = valueOf(await rowOf(scenario, {}), "timeToConnectS");
    const feedbackS = valueOf(await rowOf(scenario, FEEDBACK), "timeToConnectS");
    const cutoffS = Math.ceil(SEARCH_REACH * feedbackS);
    const fixed = await bestFixed({ ...scenario, cutoffS }, kinds, { minimise: "timeToConnectS" });
    logSum += Math.log(feedbackS / Math.min(fixed.value, cutoffS));
    const [defaults, tuned, ours] = [plainS, fixed.value, feedbackS].map((timeS) => `${timeS.toFixed(1)} s`);
    report(
      devices <= fullLoad || 2 * feedbackS <= Math.min(plainS, CUTOFF_S),
      `${name}, ${devices} devices: defaults ${defaults}, tuned ${tuned} (${fixed.setting}), feedback ${ours}`,
    );
  }
  const ratio = Math.exp(logSum / loads.length);
  report(
    ratio <= 1.25,
    `${name}: feedback takes ${ratio.toFixed(2)} of the tuned time, on the geometric mean (target 1.25)`,
  );
}

async function ddqn(): Promise<void> {
  const scenario = { ...STUDY_CELL, traffic: { leastDevices: 5000, devices: 40_000 }, replications: 100 };
  const fixed = await bestFixed({ ...scenario, replications: 20 }, [FACTOR], LEAST_DELAY);
  const [backoffMs, factor, timeS] = fixed.setting.split(", ").map(Number);
  for (const seed of [1, 2, 3]) {
    const schemes = {
      ddqn: { control: { type: "ddqn", learner: "fused" } },
      tuned: { rach: { backoffMs }, barring: { type: "fixed", factor, timeS } },
      feedback: FEEDBACK,
    };
    const { rows } = await run({ ...scenario, seed, schemes });
    const [learnt, tuned, feedback] = rows.map((row) => valueOf(row, "meanDelayMs").toFixed(0));
    const success = valueOf(rows[0], "successProbability");
    const figures = `${learnt} ms with ${(100 * success).toFixed(2)}% connected, tuned ${tuned} ms (${fixed.setting})`;
    report(
      success >= 0.999 && Number(learnt) < Number(tuned),
      `seed ${seed}: ddqn ${figures}, feedback ${feedback} ms`,
    );
  }
}

const LTE = { network: { standard: "lte" }, replications: 4 };
const NBIOT = { network: { standard: "nbiot" }, traffic: { shape: "uniform" }, replications: 20 };
const PATIENT_NBIOT = { ...NBIOT, network: { standard: "nbiot", t300: 60_000 } };
// At best the LTE cell serves 1,800 devices a second, and the NB-IoT cell 8.
const LTE_LOADS = [5000, 10_000, 20_000, 40_000, 80_000, 180_000];
const NBIOT_LOADS = [125, 250, 500, 1000, 2000, 5000];

const parts: Record<string, () => Promise<void>> = {
  study,
  lte: () => realCell("lte", LTE, [FACTOR, ROTATION], LTE_LOADS, 18_000),
  nbiot: () => realCell("nbiot", NBIOT, [NO_BARRING, ROTATION], NBIOT_LOADS, 500),
  t300: () => realCell("nbiot with t300 at 60 s", PATIENT_NBIOT, [NO_BARRING, ROTATION], NBIOT_LOADS, 500),
  ddqn,
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
