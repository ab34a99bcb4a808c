import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertClose, assertEstimate, assertProportion } from "../support/assert.ts";
import { CERTAIN, FLAWLESS, lone, lossList, metricsOf, rowOf } from "./support.ts";

const lte = (keys = {}) => ({ standard: "lte", ...keys });
const NO_HARQ = { repeatProbability: 0 };

/** By prach-ConfigIndex mod 16, the subframes of two frames that hold an occasion. */
const everyFrame = (...subframes) => [...subframes, ...subframes.map((subframe) => subframe + 10)];
const SUBFRAMES = [
  [1],
  [4],
  [7],
  everyFrame(1),
  everyFrame(4),
  everyFrame(7),
  everyFrame(1, 6),
  everyFrame(2, 7),
  everyFrame(3, 8),
  everyFrame(1, 4, 7),
  everyFrame(2, 5, 8),
  everyFrame(3, 6, 9),
  everyFrame(0, 2, 4, 6, 8),
  everyFrame(1, 3, 5, 7, 9),
  everyFrame(0, 1, 2, 3, 4, 5, 6, 7, 8, 9),
  [9],
];

test("each prach-ConfigIndex has the occasions and the preamble of its table, for first tries and for backoffs", async () => {
  for (let index = 0; index < 64; index++) {
    if ([30, 46, 60, 61, 62].includes(index)) continue;
    const subframes = SUBFRAMES[index % 16];
    const from = (ms) => (subframes.includes(ms % 20) ? ms : from(ms + 1));
    const preambleMs = [1, 2, 2, 3][index >> 4];

    // A device wakes in each subframe of two frames, far from the others.
    const wakesMs = Array.from({ length: 20 }, (_, k) => 1001 * k);
    const scenario = { ...lone(100), rach: NO_HARQ, traffic: { file: wakesMs.map((ms) => ms / 1000) } };
    const { meanDelayMs } = await metricsOf(
      {},
      { ...scenario, network: lte({ ...CERTAIN, "prach-ConfigIndex": index }) },
    );
    const delays = wakesMs.map((ms) => from(ms) - ms + preambleMs - 1 + 15);
    assertClose(meanDelayMs.mean, delays.reduce((a, b) => a + b) / 20, 1e-9, `index ${index}`);

    // One that is never heard waits out ten windows, which its energy shows.
    let endMs = 0;
    for (let n = 0; n < 10; n++) endMs = from(endMs) + preambleMs - 1 + 3 + 10;
    const energy = { sendingMw: 1000, listeningMw: 1000, waitingMw: 1000 };
    const deaf = {
      ...lone(200),
      retry: false,
      energy,
      rach: { backoffMs: 0 },
      network: lte({ "prach-ConfigIndex": index }),
    };
    assert.is((await metricsOf({}, deaf)).energyPerDeviceMj.mean, endMs, `index ${index}`);
  }
});

test("power ramps from the target, 3 dB lower in formats 2 and 3, up to 23 dBm", async () => {
  const heard = (powerDbm) => {
    const x = 0.1486 * 10 ** ((-108 - powerDbm) / 10);
    return (1 + x) * Math.exp(-x);
  };
  for (const [index, lossDb, first, second] of [
    [3, 100, -120, -114],
    [35, 100, -123, -117],
    [3, 141, -120, -118],
  ]) {
    const network = lte({
      "prach-ConfigIndex": index,
      preambleInitialReceivedTargetPower: "dBm-120",
      sensitivityDbm: -108,
    });
    const { y } = (await rowOf({}, { ...lone(lossDb), replications: 20_000, rach: NO_HARQ, network })).curves
      .transmissions;
    assertProportion(20_000 * y[0], 20_000, heard(first));
    assertProportion(20_000 * y[1], 20_000, (1 - heard(first)) * heard(second));
  }
});

test("with the TR's settings, an LTE cell gives the TR's results", async () => {
  const network = lte({
    ...CERTAIN,
    "prach-ConfigIndex": 6,
    "ra-ResponseWindowSize": 5,
    "mac-ContentionResolutionTimer": 48,
    "maxHARQ-Msg3Tx": 5,
  });
  const traffic = { devices: 20_000 };
  for (const scheme of [{ lateCollisions: false }, { lateCollisions: true }, { beams: 6 }]) {
    const real = await metricsOf(scheme, { traffic, network, retry: false });
    const study = await metricsOf(scheme, { traffic, rach: { preambles: 52, detectionExponent: 100 } });
    const error = (name) => (study[name].high - study[name].low) / 4;
    assertEstimate(real.successProbability, study.successProbability.mean, error("successProbability"));
    // The TR counts delay from the first occasion, which comes half a period later on average.
    assertEstimate(real.meanDelayMs, study.meanDelayMs.mean + 2.5, error("meanDelayMs"));
  }
});

test("overlapping windows share their grants, so a longer window creates none", async () => {
  const scenario = (responseWindowMs) => ({
    replications: 4,
    traffic: { devices: 50_000 },
    rach: { preambles: 200, responseWindowMs },
  });
  const [short, long] = [await metricsOf({}, scenario(5)), await metricsOf({}, scenario(10))];
  assert.ok(long.successProbability.mean < short.successProbability.mean + 0.02);

  // With an occasion in every millisecond, a burst drains at three devices a millisecond, however long the window.
  const rach = {
    ...FLAWLESS,
    grantsPerResponse: 3,
    occasionMs: 1,
    preambles: 1024,
    responseWindowMs: 10,
    maxTransmissions: 200,
    backoffMs: 10,
  };
  const { timeToConnectS } = await metricsOf(
    {},
    { rach, connectedShare: 0.9, traffic: { devices: 1000, shape: "burst" } },
  );
  assertClose(timeToConnectS.mean, (15 + 900 / 3) / 1000, 0.005);
});

test("the contention timer restarts at each repeat of Msg3, and an undecoded Msg3 is repeated to the end", async () => {
  const energy = { sendingMw: 1000, listeningMw: 1000, waitingMw: 1000 };
  const rach = { ...FLAWLESS, preambles: 1, maxTransmissions: 1 };
  const collide = await metricsOf(
    { lateCollisions: true },
    { rach, energy, traffic: { devices: 2, shape: "burst" } },
  );
  assert.is(collide.energyPerDeviceMj.mean, 8 + 1 + 32 + 48);

  // A timer of 7 ms allows no repeat of Msg4, but any of Msg3.
  const keys = { ...rach, repeatProbability: 0.5, contentionTimerMs: 7 };
  const { successProbability } = await metricsOf(
    {},
    { rach: keys, replications: 20_000, traffic: { devices: 1 } },
  );
  assertEstimate(successProbability, (1 - 0.5 ** 5) * 0.5);
});

test("a device out of coverage is not heard, and causes no congestion", async () => {
  const traffic = { devices: 20_000 };
  const half = await metricsOf(
    { beams: 1 },
    { traffic, cell: { fixedShadowingDb: 0, penetrationDb: 24.44 } },
  );
  // The same devices in coverage, with none beyond it.
  const inner = await metricsOf(
    { beams: 1 },
    {
      traffic: { devices: 10_000 },
      cell: { fixedShadowingDb: 0, penetrationDb: 24.44, radiusKm: Math.SQRT2 },
    },
  );
  assertClose(half.successProbability.mean, 0.5, 0.005);
  assert.ok(half.congestionLossShare.mean < 1e-4);
  assertClose(half.meanDelayMs.mean, inner.meanDelayMs.mean, 1);

  const real = { network: lte(), retry: false };
  const mixed = await metricsOf({}, { ...real, traffic, coverage: lossList([110, 190], [0.5, 0.5]) });
  const good = await metricsOf({}, { ...real, traffic: { devices: 10_000 }, coverage: lossList([110], [1]) });
  assertClose(mixed.coverageLossShare.mean, 0.5, 0.005);
  assertClose(mixed.successProbability.mean, good.successProbability.mean / 2, 0.02);
});

test("ideal and estimated barring do not count the senders that are not heard", async () => {
  const cell = { fixedShadowingDb: 0, penetrationDb: 24.44 };
  const burst = (devices) => ({ devices, shape: "burst" });
  for (const type of ["ideal", "estimated"]) {
    const scheme = { beams: 1, barring: { type, load: 35 } };
    const half = await metricsOf(scheme, { cell, traffic: burst(8000) });
    const inner = await metricsOf(scheme, { cell: { ...cell, radiusKm: Math.SQRT2 }, traffic: burst(4000) });
    // Counting them would halve the load, and nearly double the delay.
    assertClose(half.meanDelayMs.mean / inner.meanDelayMs.mean, 1, 0.05, type);
  }
});

test("the planner of adaptive beams is not drawn towards devices that it cannot hear", async () => {
  const heard = {
    traffic: { devices: 15_000, sectorShares: [20, 1, 1, 1, 1, 1] },
    coverage: lossList([110], [1]),
  };
  const unheard = {
    traffic: { devices: 60_000, sectorShares: [0, 1, 0, 0, 0, 0] },
    coverage: lossList([200], [1]),
  };
  const successAmong = async (groups) =>
    (await metricsOf({ beams: "adaptive" }, { replications: 10, groups }))["heard.successProbability"];
  const alone = await successAmong({ heard });
  assertEstimate(await successAmong({ heard, unheard }), alone.mean, (alone.high - alone.low) / 4);
});

test("t300 ends an attempt, even while it awaits Msg4", async () => {
  const keys = { ...lone(100), retry: false, network: lte({ ...CERTAIN, t300: 100 }) };
  const successWith = async (msg3DelayMs) =>
    (await metricsOf({}, { ...keys, rach: { ...NO_HARQ, msg3DelayMs } })).successProbability.mean;
  // It sends at 1 ms, and Msg4 ends at 1 + 3 + 1 + msg3DelayMs + 6.
  assert.equal([await successWith(89), await successWith(90)], [1, 0]);
});

test("a device tries again after 10 s, and after 12 minutes at every fifth failure", async () => {
  const network = lte({ preambleTransMax: 3 });
  const sentBy = async (cutoffS, retry = {}) =>
    (await metricsOf({}, { ...lone(200), network, cutoffS, retry, rach: { backoffMs: 0 } }))
      .transmissionsPerDevice.mean / 3;
  // An attempt takes 60 ms from one occasion to the next but one.
  assert.equal(
    [await sentBy(9), await sentBy(11), await sentBy(759), await sentBy(761), await sentBy(771)],
    [1, 2, 5, 6, 7],
  );
  assert.is(await sentBy(1000, false), 1);
  assert.is(await sentBy(100, { afterS: 1, longAfterS: 98, longEvery: 2 }), 3);
});

test("jitter breaks up the waves of a burst that tries again", async () => {
  const scenario = { replications: 4, network: lte(), traffic: { devices: 10_000, shape: "burst" } };
  const [waves, spread] = [
    await metricsOf({}, scenario),
    await metricsOf({ retry: { jitterS: 20 } }, scenario),
  ];
  assert.ok(spread.connectedByShare.low > 0.99 && waves.connectedByShare.high < 0.5);
});

test("the network's barring applies unless the scheme gives its own", async () => {
  const scenario = {
    ...lone(100),
    replications: 5000,
    network: lte({ "ac-BarringFactor": "p50", "ac-BarringTime": "s8" }),
  };
  assertEstimate((await metricsOf({}, scenario)).meanDelayMs, 8000 + 5 + 17);
  assert.ok((await metricsOf({ barring: { type: "none" } }, scenario)).meanDelayMs.mean < 20);
  const shut = await metricsOf({ barring: { type: "fixed", factor: 0 } }, scenario);
  assert.equal([shut.waitingShare.mean, shut.transmissionsPerDevice.mean], [1, 0]);
});

test("rotating barring lets each class in for its turn alone, also after a long silence", async () => {
  // Nine classes in ten wait, for 1 to 9 turns less the quarter of a turn that has passed.
  const traffic = { file: [0, 1e6 + 0.16] };
  const scheme = { barring: { type: "rotating", rotateMs: 640 } };
  const { meanDelayMs } = await metricsOf(scheme, { replications: 20_000, rach: FLAWLESS, traffic });
  const waitMs = (intoTurnMs) => 0.9 * (5 * 640 - intoTurnMs);
  assertEstimate(meanDelayMs, 15 + (waitMs(5) + waitMs((1e9 + 160) % 640)) / 2);
});

test.run();
