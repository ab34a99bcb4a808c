// Every constant that was chosen by experiment, with the experiment. None of them uses seed 1, as the manual's tables do.
import type { Row } from "../../src/model/model.ts";
import { FIG_5 } from "../../src/validation/published/beam-paper.ts";

export interface Fit {
  description: string;
  scenario: object;
  /** The values to try, by key path. */
  keys?: Record<string, number[]>;
  /** The same for constants of the source, by name. Each value costs a build. */
  constants?: Record<string, number[]>;
  /** Figures for which lower is better. */
  judge(rows: Row[]): Record<string, number>;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const valuesOf = (rows: Row[], metric: string, scheme = rows[0].scheme): number[] =>
  rows.filter((row) => row.scheme === scheme).map((row) => row.metrics[metric].mean ?? NaN);

const cran = {
  model: "cran",
  seed: 101,
  replications: 8,
  frames: 2,
  network: { farM: 170 },
  access: { activeDevices: 506 },
};

function judgeBarring(rows: Row[]): Record<string, number> {
  return {
    "lost, %": 100 * (1 - mean(valuesOf(rows, "successProbability"))),
    "mean delay, ms": mean(valuesOf(rows, "meanDelayMs")),
  };
}

function judgeClassifier(rows: Row[]): Record<string, number> {
  const missed = valuesOf(rows, "missRate");
  return { "missed on a first frame, %": 100 * missed[0], "after 16, %": 100 * missed[1] };
}

/** Each cell counts by its ratio, whatever its size. One that does not finish counts as its cutoff. */
function judgeTimes(rows: Row[]): Record<string, number> {
  const geometricMean = (values: number[]): number => Math.exp(mean(values.map(Math.log)));
  const orCutoff = (metric: string, cutoff: number): number[] =>
    valuesOf(rows, metric).map((value) => value || cutoff);
  return {
    "time to connect 99%, s": geometricMean(orCutoff("timeToConnectS", CONTROL_CUTOFF_S)),
    "mean delay, ms": geometricMean(orCutoff("meanDelayMs", 1000 * CONTROL_CUTOFF_S)),
    "lost, %": judgeBarring(rows)["lost, %"],
  };
}

const CONTROL_CUTOFF_S = 6000;
const underFeedback = {
  model: "rach",
  seed: 101,
  cutoffS: CONTROL_CUTOFF_S,
  schemes: { feedback: { control: { type: "feedback" } } },
};
const controlKeys = (values: Record<string, number[]>): Fit["keys"] =>
  Object.fromEntries(
    Object.entries(values).map(([name, list]) => [`schemes.feedback.control.${name}`, list]),
  );

export const FITS: Record<string, Fit> = {
  stop: {
    description: "The backlog at which the beam paper's episodes end, against its Fig. 5",
    scenario: {
      model: "beam",
      seed: 101,
      replications: 10_000,
      schemes: { a1: { type: "fixed", edgesDeg: [-30, 0, 30, 150, 180, 210] } },
    },
    keys: { stopBacklog: [0, 5, 10, 15, 20, 30] },
    judge: ([{ curves }]) => ({
      "widest gap, points":
        100 *
        Math.max(...FIG_5.map(({ slots, share }) => Math.abs((curves!.delayCdf.y[slots - 1] ?? 1) - share))),
    }),
  },
  planner: {
    description: "The adaptive beam controller, against static beams on a grid of cells",
    scenario: {
      model: "beam",
      seed: 101,
      replications: 300,
      stopBacklog: 10,
      schemes: { static: { type: "static" }, adaptive: { type: "adaptive" } },
      sweep: {
        "cell.beams": [2, 6, 12],
        "traffic.arrivalRate": [30, 300, 1000],
        "traffic.hotspotRatio": [0, 2, 20],
        "receiver.noiseDbm": [-140, -110, -100],
      },
    },
    keys: {
      "schemes.adaptive.slack": [0.1, 0.35, 1],
      "schemes.adaptive.noiseSlack": [1, 4, 16],
      "schemes.adaptive.minGain": [0, 0.045, 0.15],
      "schemes.adaptive.replanAttempts": [100, 400, 1600],
    },
    judge(rows) {
      const [equal, adaptive] = ["static", "adaptive"].map((scheme) =>
        valuesOf(rows, "meanDelaySlots", scheme),
      );
      const ratios = adaptive.map((delay, i) => delay / equal[i]).filter(Number.isFinite);
      return { "delay over static's, mean": mean(ratios), "at worst": Math.max(...ratios) };
    },
  },
  estimator: {
    description: "Estimated barring, on Beta traffic and on a burst",
    scenario: {
      model: "rach",
      seed: 101,
      schemes: { estimated: { barring: { type: "estimated" } } },
      sweep: { "traffic.shape": ["beta", "burst"] },
    },
    keys: {
      "schemes.estimated.barring.gain": [0.01, 0.03, 0.06, 0.12, 0.25],
      "schemes.estimated.barring.overloadCut": [0.02, 0.1, 0.5],
    },
    judge: judgeBarring,
  },
  load: {
    description:
      "The load at which barring aims where there are beams: a higher one is quicker, and loses more devices",
    scenario: {
      model: "rach",
      seed: 101,
      schemes: { beams: { barring: { type: "estimated" } } },
      sweep: { "schemes.beams.beams": [2, 6, 12], "traffic.shape": ["beta", "burst"] },
    },
    constants: { LOAD_PER_DOUBLING: [0, 0.05, 0.1, 0.2], NEARLY_FULL: [0.9, 0.97, 0.99] },
    judge: judgeBarring,
  },
  backoff: {
    description: "The load at which feedback control aims in the TR's cell",
    scenario: {
      ...underFeedback,
      replications: 4,
      sweep: {
        "traffic.devices": [18_000, 32_000],
        "rach.maxTransmissions": [10, 200],
        "schemes.feedback.lateCollisions": [false, true],
      },
    },
    keys: controlKeys({
      throughputShare: [0.9, 0.95, 0.97, 0.985],
      lossShare: [0.0002, 0.002, 0.02],
      roundUpAbove: [1, 1.2, 1000],
      roundUpOccasions: [0, 50, 100],
      restBelow: [0, 0.25, 0.5, 0.75],
    }),
    judge: judgeBarring,
  },
  beamload: {
    description: "The load at which feedback control aims where there are beams",
    scenario: {
      ...underFeedback,
      replications: 3,
      traffic: { devices: 35_000 },
      rach: { maxTransmissions: 200 },
      sweep: { "schemes.feedback.beams": [2, 6, 12] },
    },
    keys: controlKeys({ loadPerDoubling: [0, 0.2, 0.4, 1] }),
    judge: judgeBarring,
  },
  factor: {
    description: "Feedback control by the barring factor, in an LTE cell that also has exempt phones",
    scenario: {
      ...underFeedback,
      replications: 2,
      network: { standard: "lte" },
      cutoffS: 300,
      groups: { meters: {}, phones: { traffic: { shape: "poisson", ratePerS: 0 }, barred: false } },
      sweep: {
        "groups.meters.traffic.devices": [16_000, 50_000],
        "groups.phones.traffic.ratePerS": [10, 600],
        "schemes.feedback.control.updateMs": [640, 5120],
      },
    },
    keys: controlKeys({
      t300Share: [0.1, 0.15, 0.3],
      trendGain: [0, 0.4, 0.7, 1],
      trendS: [1.5, 4, 10],
      exemptFactor: [0.001, 0.07, 0.2],
      barringTimeShare: [0, 0.1, 0.3],
      leastBarringPeriods: [0, 1.5, 3],
    }),
    judge: judgeTimes,
  },
  classes: {
    description: "Feedback control by access classes, in NB-IoT cells",
    scenario: {
      ...underFeedback,
      network: { standard: "nbiot" },
      traffic: { shape: "uniform" },
      sweep: {
        "traffic.devices": [550, 2200],
        "traffic.periodS": [0, 10, 60],
        "network.nprach-Periodicity": [640, [160, 320, 640]],
        "network.inBand": [false, true],
      },
    },
    keys: controlKeys({
      leastChoices: [1, 24, 48],
      smoothing: [0.01, 0.03, 0.1, 0.2],
      backlogShare: [0.2, 0.5, 0.7],
      carrierShare: [0.25, 0.4, 0.7, 1],
      openBelow: [1, 1.5, 2.2],
      closeAbove: [1, 3, 6],
    }),
    judge: judgeTimes,
  },
  learner: {
    description: "The timed DDQN, over three trainings on loads of 8,000 to 45,000 devices",
    scenario: {
      model: "rach",
      seed: 101,
      rach: { maxTransmissions: 200 },
      traffic: { leastDevices: 8000, devices: 45_000 },
      schemes: { ddqn: { control: { type: "ddqn", learner: "fused", trainings: 3 } } },
    },
    keys: {
      "schemes.ddqn.control.discount": [0.6, 0.8, 0.9],
      "schemes.ddqn.control.connectionRewardS": [0, 20, 60],
    },
    judge: judgeBarring,
  },
  channel: {
    description:
      "The C-RAN channel, against the paper's findings: p* detects 99%, and completion beats the baseline",
    scenario: { ...cran, schemes: { baseline: { type: "baseline" }, als: { type: "als" } } },
    keys: {
      "network.antennas": [32, 64, 128],
      "network.farM": [140, 170, 279],
      "channel.breakpointM": [7, 10, 14],
      "channel.exponent": [3.5, 4, 4.5],
      "channel.scattering": [0.25, 0.5, 1],
      "channel.scatterersPerM2": [0.0025, 0.005, 0.01],
      "channel.pathFloorDb": [-60, -50, -40],
      "channel.blockersPerM2": [0.001, 0.002, 0.004],
      "channel.blockerRadiusM": [1, 2, 4],
    },
    judge: (rows) => ({
      "detection short of 99%, points": 99 - 100 * valuesOf(rows, "detectionRate")[0],
      "in outage, %": 100 * valuesOf(rows, "outageShare")[0],
      "misses over the baseline's": valuesOf(rows, "missRate", "als")[0] / valuesOf(rows, "missRate")[0],
    }),
  },
  subspace: {
    description: "The subspace classifier",
    scenario: {
      ...cran,
      replications: 4,
      schemes: { subspace: { type: "subspace" } },
      sweep: { warmupFrames: [0, 16] },
    },
    keys: {
      "schemes.subspace.rank": [50, 100, 200],
      "schemes.subspace.regularisation": [70, 140, 280],
      "schemes.subspace.weakMarginDb": [10, 20, 40],
    },
    judge: judgeClassifier,
  },
  belief: {
    description: "The belief classifier, also where 5% of the reports are false collisions",
    scenario: {
      ...cran,
      schemes: { belief: { type: "belief" } },
      sweep: { "receiver.falseCollisions": [0, 0.05], warmupFrames: [0, 16] },
    },
    keys: { "schemes.belief.neighbours": [6, 12, 24], "schemes.belief.iterations": [2, 3, 5] },
    constants: {
      SIGNATURE_OFFSET_DB: [2, 4, 8],
      UNKNOWN_SIGNATURE_DB: [4, 8, 16],
      BINS_TO_MEAN: [3, 6, 12],
      WIDTH_DB2: [25, 100, 400],
      LEAST_SHARE: [0.005, 0.02, 0.08],
      WORTH_CANDIDATES: [3, 10, 30],
      LEAST_STRAY_RATE: [0.0005, 0.002, 0.008],
      STRAY_SQUARE_WEIGHT: [0, 12, 36],
    },
    judge: (rows) => ({
      ...judgeClassifier(rows),
      "with false collisions, %": 100 * mean(valuesOf(rows, "missRate").slice(2)),
    }),
  },
};
