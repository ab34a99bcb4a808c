import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rach } from "../../src/rach/model.ts";
import { PARAMETERS } from "../../src/rach/network/parameters.ts";
import { readSib } from "../../src/rach/network/sib.ts";
import { planStudy } from "../../src/study/run.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { lossList, rowOf } from "./support.ts";

const [ASN, WIRESHARK, LTE] = ["nbiot.asn", "nbiot.wireshark", "lte.wireshark"].map((name) =>
  readFileSync(`test/fixtures/sib/${name}.txt`, "utf8"),
);

const NBIOT_VALUES = {
  "preambleTransMax-CE": 10,
  powerRampingStep: 4,
  preambleInitialReceivedTargetPower: -110,
  "ra-ResponseWindowSize": [8, 4],
  "mac-ContentionResolutionTimer": [16, 8],
  "nprach-CP-Length": 266.7,
  "rsrp-ThresholdsPrachInfoList": [-110],
  "nprach-Periodicity": [320, 1280],
  "nprach-StartTime": [16, 256],
  "nprach-NumSubcarriers": [24, 12],
  "nprach-SubcarrierMSG3-RangeStart": [1 / 3, 1],
  maxNumPreambleAttemptCE: [5, 3],
  numRepetitionsPerPreambleAttempt: [1, 16],
  "npdcch-NumRepetitions-RA": [4, 32],
  "npdcch-StartSF-CSS-RA": [1.5, 4],
  "npdcch-Offset-RA": [0.25, 0],
  "nrs-Power": 32,
  t300: 15_000,
};

const small = { replications: 3, traffic: { devices: 200 }, retry: false };
const metricsIn = async (network, scheme = {}, keys = {}) =>
  (await rowOf(scheme, { ...small, network, ...keys })).metrics;

test("ASN.1 notation, Wireshark's tree and JSON give the same values, however they are saved", () => {
  const json = ASN.replace(/([\w-]+-r1\d|powerRampingStep|preambleInitial\w+) ([\w-]+)/g, '"$1": "$2"');
  for (const text of [
    ASN,
    WIRESHARK,
    json,
    json.replaceAll("-r13", "_r13"),
    ASN.replaceAll("\n", " "),
    WIRESHARK.replaceAll("\n", "\r\n"),
    ASN.toLowerCase(),
    WIRESHARK + WIRESHARK,
  ]) {
    assert.equal(readSib(text, "sib"), { standard: "nbiot", values: NBIOT_VALUES });
  }
});

test("an LTE SIB gives the barring of signalling, and nothing of LTE-M", () => {
  const { standard, values } = readSib(LTE, "sib");
  assert.equal(
    [standard, values["ac-BarringFactor"], values["ac-BarringTime"], values.preambleTransMax, values.t300],
    ["lte", 0.7, 8, 8, 600],
  );
  assert.equal(
    [values["prach-ConfigIndex"], values.referenceSignalPower, values["maxHARQ-Msg3Tx"]],
    [19, -3, 3],
  );
  const dataOnly = LTE.replace(/ +ac-BarringForMO-Signalling(\n.*){3}/, "");
  assert.is(readSib(dataOnly, "sib").values["ac-BarringFactor"], undefined);
});

test("a file that is no whole SIB2 gets a message that says why", async () => {
  for (const [text, message] of [
    ["time_s\n1\n2\n", /is not a decoded SIB2/],
    ["00 80 01 A9 7C F3", /not the bytes/],
    ["BCCH-DL-SCH-Message\n sib3\n q-Hyst: dB3 (3)", /has no access parameters/],
    [ASN + LTE, /both an LTE and an NB-IoT cell/],
    [WIRESHARK + WIRESHARK.replace("ms320", "ms640"), /line 73: gives nprach-Periodicity again/],
    [
      ASN.replace("ms320", "ms300"),
      /line 16: nprach-Periodicity is "ms300", but the standard allows only ms40, ms80/,
    ],
    [ASN.replace("ms320", "4"), /may be a position/],
    [WIRESHARK.split("\n").slice(0, 37).join("\n"), /part of the SIB may be missing/],
    [ASN.replace(/rsrp-Thresh.*/, ""), /has 2 coverage levels, but 0 values of rsrp/],
  ]) {
    await assertRefused(() => readSib(text, "sib"), message);
  }
});

test("a SIB with other spaces or signs is the same, and one that is folded, or not plain text, is refused", async () => {
  for (const text of [WIRESHARK.replaceAll(" ", "\u00A0"), WIRESHARK.replaceAll(": ", " = ")])
    assert.equal(readSib(text, "sib"), readSib(WIRESHARK, "sib"));
  const without = (pattern) =>
    LTE.split("\n")
      .filter((line) => !pattern.test(line))
      .join("\n");
  await assertRefused(() => readSib(without(/ac-Barring(Factor|Time)/), "sib"), /Signalling has no values/);
  await assertRefused(() => readSib(without(/ac-Barring(?!Info)/), "sib"), /ac-BarringInfo has no values/);
  assert.not.ok(readSib(without(/ac-Barring/), "sib").values["ac-BarringFactor"]);
  await assertRefused(() => readSib(`{\\rtf1 ${LTE}}`, "sib"), /plain text/);
});

test("a SIB is the same cell as its keys, keys beside it override it, and what it lacks is said", async () => {
  assert.equal(await metricsIn({ sib: ASN }), await metricsIn({ standard: "nbiot", ...NBIOT_VALUES }));
  const changed = await metricsIn({ standard: "nbiot", ...NBIOT_VALUES, "nprach-Periodicity": [80, 1280] });
  assert.equal(await metricsIn({ sib: ASN, "nprach-Periodicity": { 0: "ms80" } }), changed);
  assert.equal(await metricsIn({ sib: ASN }, { network: { "nprach-Periodicity": [80, 1280] } }), changed);
  assert.equal(
    await metricsIn({ standard: "lte", t300: 100 }, { network: { sib: ASN } }),
    await metricsIn({ sib: ASN }),
  );
  const { notes } = await rowOf({}, { ...small, network: { sib: ASN.replace(/.*t300.*/, "") } });
  assert.match(notes.join(), "The SIB does not give t300,");
});

test("values may be written as the RRC writes them", async () => {
  const spelt = {
    "nprach-NumSubcarriers": "n24",
    t300: "ms2500",
    "npdcch-Offset-RA": ["oneEighth", "1/4", 0.375],
    "rsrp-ThresholdsPrachInfoList": [40, 20],
    preambleTransMax: "n3",
  };
  const plain = {
    "nprach-NumSubcarriers": [24, 24, 24],
    t300: 2500,
    "npdcch-Offset-RA": [1 / 8, 1 / 4, 3 / 8],
    "rsrp-ThresholdsPrachInfoList": [-101, -121],
    "preambleTransMax-CE": 3,
  };
  assert.equal(
    await metricsIn({ standard: "nbiot", ...spelt }),
    await metricsIn({ standard: "nbiot", ...plain }),
  );
});

test("what the standard does not allow is refused, with what it does", async () => {
  const [nbiot, lte] = ["nbiot", "lte"].map((standard) => (keys = {}) => ({
    network: { standard, ...keys },
  }));
  for (const [keys, scheme, message] of [
    [{ network: {} }, {}, /network: needs a standard/],
    [
      nbiot({ "nprach-Periodicity": 300 }),
      {},
      /network\.nprach-Periodicity: is 300, but NB-IoT allows only 40, 80, 160, 240, 320, 640, 1280, 2560 \(ms\)/,
    ],
    [nbiot({ "ra-ResponseWindowSize": "sf10" }), {}, /is "sf10", but NB-IoT allows only/],
    [nbiot({ "nprach-Periodicity": [320, 640] }), {}, /the cell takes 3 values/],
    [nbiot({ "rsrp-ThresholdsPrachInfoList": [-118, -108] }), {}, /the second below the first/],
    [nbiot({ "nprach-Periodicity": 160 }), {}, /at level 2 makes a preamble of 180 ms/],
    [nbiot({ "nprach-StartTime": 1024 }), {}, /less than nprach-Periodicity/],
    [nbiot({ "prach-ConfigIndex": 3 }), {}, /is not a key of NB-IoT/],
    [lte({ "prach-ConfigIndex": 30 }), {}, /0 to 29, 31 to 45, 47 to 59, 63/],
    [lte({ "ra-ResponseWindowSize": [10] }), {}, /LTE allows only 2, 3/],
    [lte({ sib: ASN }), {}, /network\.standard: is lte, but the SIB is that of an NB-IoT cell/],
    [
      { ...nbiot(), rach: { backoffMs: 1000 } },
      {},
      /^rach\.backoffMs: is 1000, but NB-IoT allows only 0, 256/,
    ],
    [lte(), { rach: { backoffMs: 1024 } }, /^schemes\.scheme\.rach\.backoffMs: is 1024, but LTE allows/],
    [
      lte(),
      { barring: { type: "fixed", factor: 0.33 } },
      /barring\.factor: is 0.33, but LTE allows only 0, 0.05/,
    ],
    [nbiot(), { barring: { type: "fixed" } }, /NB-IoT has no barring factor/],
    [nbiot(), { barring: { type: "rotating", rotateMs: 100 } }, /steps of 640 ms/],
    [nbiot(), { beams: 6 }, /cannot be used in NB-IoT/],
    [
      { ...lte(), rach: { preambles: 20 } },
      {},
      /rach\.preambles: has no effect in an LTE cell; set network\.numberOfRA-Preambles/,
    ],
    [nbiot(), { rach: { repeatProbability: 0 } }, /has no effect in an NB-IoT cell/],
    [{ ...nbiot(), cell: { radiusKm: 9 } }, {}, /cell\.radiusKm: has no effect.*coverage to "cell"/],
  ]) {
    await assertRefused(() => rowOf(scheme, keys), message);
  }
});

test("coupling losses come from the link budget if asked, and a building loss adds to any", async () => {
  const network = { standard: "nbiot" };
  const cell = { fixedShadowingDb: 0, radiusKm: 12 };
  // Level 0 reaches to 137 dB, which is this far.
  const reachKm = 10 ** ((137 + 18 - 120.9) / 37.6);
  const placed = await metricsIn(network, {}, { replications: 50, coverage: "cell", cell });
  assertClose(placed["level0.deviceShare"].mean, (reachKm / 12) ** 2, 0.02);
  const listed = await metricsIn(network, {}, { coverage: lossList([140, 152, 165], [0.8, 0.15, 0.05]) });
  const indoors = await metricsIn(network, {}, { cell: { penetrationDb: 10 } });
  assertClose(indoors.meanDelayMs.mean, listed.meanDelayMs.mean, 1e-6);
});

test("a saved scenario leaves out the keys that its cell ignores", async () => {
  const { scenario } = await planStudy({ model: "rach", network: { standard: "nbiot" } });
  assert.equal(
    [scenario.rach, scenario.cell, scenario.receiver],
    [{ backoffMs: "auto" }, { penetrationDb: 0, txPowerDbm: 23 }, undefined],
  );
});

test("searches are told each key's standard name, its values and its value in force", () => {
  const given = {
    model: "rach",
    network: { standard: "nbiot", t300: 4000 },
    schemes: { own: { network: { t300: 6000 } }, plain: {} },
  };
  const factsAt = (path) => rach.keyFacts(rach.schema.parse(given), path.split("."));
  assert.equal(
    ["network.t300", "schemes.own.network.t300", "rach.backoffMs"].map((path) => factsAt(path).value),
    [4000, 6000, 1024],
  );
  assert.equal(factsAt("network.nprach-StartTime.1"), {
    value: 64,
    standard: { name: "nprach-StartTime[1]", values: [8, 16, 32, 64, 128, 256, 512, 1024] },
  });
  assert.ok(factsAt("rach.preambles").unused);
});

test("any cell that the standard allows is refused with a reason, or accounts for every device", async () => {
  const keysOf = (standard) =>
    fc
      .record(
        Object.fromEntries(
          Object.entries(PARAMETERS[standard])
            .filter(([name]) => !/Thresholds|CBRA|StartTime/.test(name))
            .map(([name, { values }]) => [name, fc.constantFrom(...values)]),
        ),
        { requiredKeys: [], noNullPrototype: true },
      )
      .map((keys) => ({ standard, ...keys }));
  const scenarios = fc.record({
    seed: fc.nat(),
    network: fc.oneof(keysOf("lte"), keysOf("nbiot")),
    retry: fc.constantFrom(false, true, { afterS: 0, longAfterS: 1, jitterS: 3 }),
    cutoffS: fc.constantFrom(0, 3, 100),
    rach: fc.constantFrom({}, { backoffMs: 0 }),
    groups: fc.record({
      a: fc.record({
        traffic: fc.record({ devices: fc.constantFrom(0, 1, 5, 300), periodS: fc.constantFrom(0, 2, 500) }),
        coverage: fc.constantFrom("auto", "cell", lossList([0, 150, 300], [0.3, 0.4, 0.3])),
      }),
      b: fc.record({
        traffic: fc.record({
          shape: fc.constant("poisson"),
          ratePerS: fc.constantFrom(0, 0.01, 9),
          periodS: fc.constant(30),
        }),
        barred: fc.boolean(),
      }),
    }),
  });
  const barrings = fc.constantFrom(
    { type: "auto" },
    { type: "rotating", rotateMs: 640 },
    { type: "ideal" },
    { type: "estimated" },
  );
  let ran = 0;
  const property = fc.asyncProperty(
    scenarios,
    barrings,
    fc.boolean(),
    async (scenario, barring, lateCollisions) => {
      const row = await rowOf({ barring, lateCollisions }, { ...scenario, replications: 2 }).catch((error) =>
        assert.is(error.name, "InputError", error.stack),
      );
      if (!row) return;
      ran++;
      for (const { mean, reason } of Object.values(row.metrics)) assert.ok(mean >= 0 || reason);
      for (const part of ["", "a.", "b."]) {
        const fates = [
          "successProbability",
          "congestionLossShare",
          "coverageLossShare",
          "errorLossShare",
          "waitingShare",
        ].map((name) => row.metrics[part + name].mean);
        if (fates[0] !== null)
          assertClose(
            fates.reduce((a, b) => a + b),
            1,
            1e-9,
          );
      }
      assert.ok(
        Object.values(row.curves)
          .flatMap(({ x, y }) => [...x, ...y])
          .every(Number.isFinite),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
  assert.ok(ran > 200, `${ran} ran`);
});

test.run();
