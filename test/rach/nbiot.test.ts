import { test } from "uvu";
import * as assert from "uvu/assert";
import { nbiotReference } from "../reference/nbiot.ts";
import { assertClose, assertEstimate, assertProportion } from "../support/assert.ts";
import { CERTAIN, lone, lossList, metricsOf, rowOf } from "./support.ts";

const nbiot = (keys = {}) => ({ standard: "nbiot", ...keys });
const ONE_LEVEL = { "rsrp-ThresholdsPrachInfoList": [] };
const spread = (periodS, devices = 1000) => ({ devices, shape: "uniform", periodS });

test("a lone device connects at exactly 95, 247 or 1,167 ms, by its level", async () => {
  for (const [level, [lossDb, delayMs]] of [
    [130, 95],
    [142, 247],
    [155, 1167],
  ].entries()) {
    const metrics = await metricsOf({}, { ...lone(lossDb), network: nbiot(CERTAIN) });
    assert.equal([metrics.meanDelayMs.mean, metrics[`level${level}.deviceShare`].mean], [delayMs, 1]);
  }
});

test("a device starts one level higher for each threshold that it is below, and not for one that it is at", async () => {
  // 29 dBm less these losses is at and just below each threshold.
  for (const [lossDb, level] of [
    [137, 0],
    [137.1, 1],
    [147, 1],
    [147.1, 2],
  ]) {
    const metrics = await metricsOf({}, { ...lone(lossDb), network: nbiot() });
    assert.is(metrics[`level${level}.deviceShare`].mean, 1, `${lossDb} dB`);
  }
});

test("its energy is that of its preamble, its Msg3, its listening and its waiting", async () => {
  // Preamble 8-20, window from 23 to the response's end at 44, Msg3 56-64, Msg4 to 95.
  const [sendingMs, listeningMs] = [12 + 8, 44 - 23 + (95 - 64)];
  const microjoules = 545 * sendingMs + 90 * listeningMs + 3 * (95 - sendingMs - listeningMs);
  const { meanEnergyMj, energyPerDeviceMj } = await metricsOf({}, { ...lone(130), network: nbiot(CERTAIN) });
  assertClose(meanEnergyMj.mean, microjoules / 1000, 1e-5);
  assert.is(energyPerDeviceMj.mean, meanEnergyMj.mean);
});

test("a device that is never heard moves up after four misses, and spends the energy of both levels", async () => {
  const scenario = { ...lone(130), retry: false, rach: { backoffMs: 0 } };
  const metrics = await metricsOf({}, { ...scenario, network: nbiot({ sensitivityDbm: 0 }) });
  assert.equal(
    ["movedUpShare", "coverageLossShare", "transmissionsPerDevice"].map((name) => metrics[name].mean),
    [1, 1, 6],
  );
  // Level 0 sends at 8, 648, 1288 and 1928, and level 1 at 2624 and 3264. Its last window closes at 3264 + 45 + 3 + 160.
  const [sendingMs, listeningMs] = [4 * 12 + 2 * 45, 6 * 160];
  const microjoules = 545 * sendingMs + 90 * listeningMs + 3 * (3472 - sendingMs - listeningMs);
  assertClose(metrics.energyPerDeviceMj.mean, microjoules / 1000, 1e-4);
});

test("a preamble is heard with chance 0.990, 0.919 and 0.563 at 0, 5 and 10 dB below the sensitivity", async () => {
  for (const [belowDb, chance] of [
    [0, 0.99],
    [5, 0.919],
    [10, 0.563],
  ]) {
    // At level 1, with 8 repetitions and always 23 dBm.
    const network = nbiot({ "rsrp-ThresholdsPrachInfoList": [-100] });
    const lossDb = 23 - (-118 - 2.8 * 3 - belowDb);
    const { curves } = await rowOf({}, { ...lone(lossDb), replications: 20_000, network });
    assertClose(curves.transmissions.y[0], chance, 0.0005 + 4 * Math.sqrt((chance * (1 - chance)) / 20_000));
  }
});

test("level 0 ramps its power from the target, less the gain of its repetitions", async () => {
  const network = nbiot({
    ...ONE_LEVEL,
    preambleInitialReceivedTargetPower: -120,
    powerRampingStep: 4,
    sensitivityDbm: -110,
  });
  const heard = (n) => {
    const x = 0.1486 * 10 ** ((-110 - 2.8 - (-120 + 4 * (n - 1) - 10 * Math.log10(2))) / 10);
    return (1 + x) * Math.exp(-x);
  };
  const { y } = (await rowOf({}, { ...lone(100), replications: 20_000, network })).curves.transmissions;
  assertProportion(20_000 * y[0], 20_000, heard(1));
  assertProportion(20_000 * y[1], 20_000, (1 - heard(1)) * heard(2));
});

test("with early collisions and a long backoff, load and success are those of the fixed point", async () => {
  // g = λ (1 − qⁿ) / (1 − q) with q = 1 − e^(−g/M), for λ = 4 arrivals an occasion, M = 12 and n = 6.
  let [load, q] = [4, 0];
  for (let i = 0; i < 200; i++) [q, load] = [1 - Math.exp(-load / 12), (4 * (1 - q ** 6)) / (1 - q)];
  assertClose(1 - q ** 6, 0.991, 0.0005);
  const metrics = await metricsOf(
    { lateCollisions: false },
    {
      network: nbiot({ ...ONE_LEVEL, ...CERTAIN, t300: 60_000 }),
      rach: { backoffMs: 8192 },
      retry: false,
      traffic: { shape: "poisson", ratePerS: 4 / 0.64, periodS: 7200 },
    },
  );
  // The closed form takes the load as steady. Over a backoff of 13 occasions it still varies, which costs a little.
  assertClose(metrics.successProbability.mean, 1 - q ** 6, 0.005);
  assertClose(metrics.transmissionsPerDevice.mean, load / 4, 0.03 * 1.82);
});

const MIXED = lossList([130, 142, 155], [0.5, 0.3, 0.2]);

test("1,000 devices spread evenly give the success and delay of the independent reference", async () => {
  const rotating = { barring: { type: "rotating", rotateMs: 10_240 } };
  for (const [periodS, scheme, keys, success, delayMs, early, movedUp] of [
    [10, {}, {}, 0.11, 4620, 0.08, 0.92],
    [60, {}, {}, 0.353, 2240, 0.681, 0.59],
    [120, {}, {}, 0.974, 1630, 0.999],
    [300, {}, {}, 0.999, 710, 1],
    [10, rotating, {}, 0.576, 44_000],
    [120, {}, { coverage: MIXED }, 0.98, 1240],
    [120, {}, { coverage: MIXED, network: nbiot({ inBand: true }) }, 0.379, 4410],
  ] as const) {
    const scenario = { network: nbiot(), retry: false, replications: 100, traffic: spread(periodS), ...keys };
    const metrics = await metricsOf(scheme, scenario);
    assertClose(metrics.successProbability.mean, success, 0.02, `success over ${periodS} s`);
    assertClose(metrics.meanDelayMs.mean, delayMs, 0.05 * delayMs, `delay over ${periodS} s`);
    if (early === undefined) continue;
    const others = await metricsOf({ lateCollisions: false }, scenario);
    assertClose(others.successProbability.mean, early, 0.02, `early success over ${periodS} s`);
    if (movedUp) assertClose(others.movedUpShare.mean, movedUp, 0.02, `moved up over ${periodS} s`);
  }
});

const RRC_NAMES = {
  period: "nprach-Periodicity",
  start: "nprach-StartTime",
  reps: "numRepetitionsPerPreambleAttempt",
  preambles: "nprach-NumSubcarriers",
  tries: "maxNumPreambleAttemptCE",
  maxTx: "preambleTransMax-CE",
  rmax: "npdcch-NumRepetitions-RA",
  g: "npdcch-StartSF-CSS-RA",
  alpha: "npdcch-Offset-RA",
  window: "ra-ResponseWindowSize",
  timer: "mac-ContentionResolutionTimer",
  rsrp: "rsrp-ThresholdsPrachInfoList",
  nrs: "nrs-Power",
  target: "preambleInitialReceivedTargetPower",
  step: "powerRampingStep",
};

const OTHER_CELLS = {
  "short periods and many preambles": {
    periodS: 15,
    set: { period: [80, 160, 320], preambles: [48, 24, 12] },
  },
  "long repetitions": {
    periodS: 200,
    lossDb: [135, 146, 163],
    set: { period: [640, 1280, 2560], reps: [4, 64, 128], rmax: [16, 64, 256] },
  },
  "sparse search spaces and short timers": {
    periodS: 90,
    set: { g: [8, 4, 1.5], alpha: [3 / 8, 1 / 4, 1 / 8], window: [2, 3, 2], timer: [1, 2, 4] },
  },
  "a short t300 and a long backoff": {
    periodS: 70,
    t300: 2500,
    backoffMs: 4096,
    set: { period: [1280, 640, 2560] },
  },
  "weak ramping and early collisions": {
    periodS: 80,
    late: false,
    lossDb: [136, 146, 166],
    set: { target: -120, step: 0, maxTx: 10, tries: [3, 5, 4], nrs: 32 },
  },
  "an uplink short of tones": {
    periodS: 40,
    shares: [0.2, 0.3, 0.5],
    set: { period: [40, 80, 320], start: [8, 16, 32], preambles: [24, 24, 24], rmax: [2, 4, 8] },
  },
  "in-band, with rotating classes": {
    periodS: 30,
    inBand: true,
    rotateMs: 5120,
    backoffMs: 256,
    t300: 25_000,
  },
};

for (const [name, options] of Object.entries(OTHER_CELLS)) {
  test(`${name}: agrees with the independent reference`, async () => {
    const {
      periodS,
      set = {},
      late = true,
      backoffMs = 1024,
      inBand = false,
      t300 = 10_000,
      rotateMs,
    } = options as never;
    const { lossDb = [130, 142, 155], shares = [0.8, 0.15, 0.05] } = options as never;
    const runs = 40;
    const theirs = nbiotReference({ runs, ...options });
    const keys = Object.fromEntries(Object.entries(set).map(([key, value]) => [RRC_NAMES[key], value]));
    const ours = await metricsOf(
      { lateCollisions: late, ...(rotateMs && { barring: { type: "rotating", rotateMs } }) },
      {
        replications: runs,
        network: nbiot({ ...keys, inBand, t300, coverageChance: 0 }),
        rach: { backoffMs },
        retry: false,
        coverage: lossList(lossDb, shares),
        traffic: spread(periodS),
      },
    );
    for (const [metric, expected] of [
      ["successProbability", theirs.success],
      ["meanDelayMs", theirs.meanDelayMs],
      ["transmissionsPerDevice", theirs.transmissionsPerDevice],
      ["movedUpShare", theirs.climbed],
      ...theirs.byLevel.map((success, level) => [`level${level}.successProbability`, success]),
    ]) {
      // As many runs give the reference the same error as ours.
      assertEstimate(ours[metric], expected, (ours[metric].high - ours[metric].low) / 4, metric);
    }
  });
}

test("multi-tone devices use only the preambles from ⌊f M⌋ on, and the CBRA count replaces M", async () => {
  for (const [keys, preambles] of [
    [{ "nprach-SubcarrierMSG3-RangeStart": "oneThird" }, 8],
    [{ "nprach-SubcarrierMSG3-RangeStart": "2/3" }, 4],
    [{ "nprach-SubcarrierMSG3-RangeStart": 0.667, multiTone: false }, 8],
    [{ "nprach-SubcarrierMSG3-RangeStart": 0 }, 12],
    [{ "nprach-NumSubcarriers": 24, "nprach-NumCBRA-StartSubcarriers": "n20" }, 20],
  ]) {
    const network = nbiot({ ...ONE_LEVEL, ...CERTAIN, ...keys });
    const scenario = { ...lone(100), traffic: { devices: 2, shape: "burst" }, replications: 10_000, network };
    const { y } = (await rowOf({}, scenario)).curves.transmissions;
    assertProportion(10_000 * y[0], 10_000, 1 - 1 / preambles, JSON.stringify(keys));
  }
});

test("the bottleneck that is named is the resource that it helps more to double", async () => {
  const cheaper = { controlShare: 0.25, grantSubframes: [1, 3, 48], msg4Subframes: [2, 10, 128] };
  const narrow = { msg3Tones: 1, msg3Ms: 256 };
  for (const [keys, periodS, bottleneck, cure] of [
    [{}, 60, "preambles", { "nprach-NumSubcarriers": 24 }],
    [{ inBand: true }, 120, "downlink", cheaper],
    [narrow, 200, "uplink", { msg3Tones: 2 }],
  ]) {
    const scenario = {
      network: nbiot(keys),
      retry: false,
      traffic: spread(periodS),
      coverage: keys.inBand ? MIXED : "auto",
    };
    assert.is((await rowOf({}, scenario)).used.bottleneck, bottleneck);
    const successWith = async (network) => (await metricsOf({ network }, scenario)).successProbability;
    const cured = await successWith(cure);
    const other = await successWith(
      bottleneck === "preambles" ? { controlShare: 0.25 } : { "nprach-NumSubcarriers": 24 },
    );
    assert.ok(cured.low > other.high, bottleneck);
  }
  assert.is((await rowOf({}, { network: nbiot(), traffic: spread(1000) })).used.bottleneck, "none");
});

test.run();
