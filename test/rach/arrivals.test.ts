import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { capacity } from "../../src/capacity/capacity.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { readArrivals } from "../../src/rach/arrivals/read.ts";
import { activationTimesS, trafficKey } from "../../src/rach/traffic.ts";
import { run } from "../../src/study/run.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { rowOf } from "./support.ts";

const read = (text, siblings = {}) => readArrivals(text, "wake.csv", { path: "traffic.file", siblings });
const lines = (header, cells) => `${[header, ...cells].join("\n")}\n`;

test("the same times are read however they are written", () => {
  for (const text of [
    "time_s\n0\n0.25\n61.5\n",
    "time_s\n45660\n45660.25\n45721.5\n",
    "10\n71.5\n10.25",
    "Outage of 31 January\n\nmeter;Arrival time (s)\r\na;0\r\n;\r\nb;0,25\r\nc;61,5\r\n",
    "id,timestamp\n1,1738367999\n2,1738367999.25\n3,1738368060.5\n",
    "time_ms\n1738367999000\n1738367999250\n1738368060500\n",
    "TIMEMS\n0\n250\n61500\n",
    "Time (µs)\n0\n250000\n61500000\n",
    "timestamp\n1738367999000\n1738367999250\n1738368060500\n",
    "timestamp\n1738367999000000000\n1738367999250000000\n1738368060500000000\n",
    "2025-01-31T23:59:59Z\n2025-01-31T23:59:59.250Z\n2025-02-01T00:01:00.5Z\n",
    "Timestamp\n2025-01-31 23:59:59\n2025-01-31 23:59:59.25\n2025-02-01 0:01:00.500000\n",
    "time\n2025-02-01T00:59:59+01:00\n2025-01-31T18:29:59.25-0530\n2025-02-01T00:01:00.5 UTC\n",
    "Date Time\n31/01/2025 23:59:59\n31/01/2025 23:59:59.25\n01/02/2025 00:01:00.5\n",
    "Zeit;Zähler\n31.01.2025 23:59:59;a\n31.01.2025 23:59:59,25;b\n01.02.2025 00:01:00,5;c\n",
    "timestamp\n1/31/25 11:59:59 PM\n1/31/25 11:59:59.25 pm\n2/1/25 12:01:00.5 AM\n",
    'frame.time\n"Jan 31, 2025 23:59:59 CET"\n"Jan 31, 2025 23:59:59.25 CET"\n"Feb  1, 2025 00:01:00.5 CET"\n',
    "Fri Jan 31 23:59:59 2025\nFri Jan 31 23:59:59.25 2025\nSat Feb 1 00:01:00.5 2025\n",
    "time\n20250131T235959Z\n20250131T235959.25Z\n20250201T000100.5Z\n",
    "time\n20250131235959\n20250131235959.25\n20250201000100.5\n",
    "time\n08:00:00\n08:00:00.250\n08:01:01.5\n",
    "time\n23:59:59\n23:59:59.25\n00:01:00.5\n",
    "date,time\n2025-01-31,23:59:59\n2025-01-31,23:59:59.25\n2025-02-01,00:01:00.5\n",
    "date,time\n20250131,235959\n20250131,235959.25\n20250201,100.5\n",
    "time\n085959\n085959.25\n090100.5\n",
    "meter,measured_at\na,2025-03-01 08:00:00\nb,2025-03-01 08:00:00.25\nc,2025-03-01 08:01:01.5\n",
    "Time,2025-03-01 08:00\n\nmeter,time_s\na,0\nb,0.25\nc,61.5\n",
    "installed,time_s\n2020-01-01 10:00,0\n2021-01-01 10:00,0.25\n2019-01-01 10:00,61.5\n",
    "time_s,time_ms\n0,1000\n0.25,1250\n61.5,62500\n",
    "Date Time;Timestamp\n2025-03-01 08:00:00;1200000000\n2025-03-01 08:00:00.25;1200250000\n2025-03-01 08:01:01.5;1261500000\n",
  ]) {
    const { timesS, tickS, counts } = read(text);
    assert.equal({ timesS, tickS, counts }, { timesS: [0, 0.25, 61.5], tickS: 0, counts: undefined }, text);
  }
});

test("any instants come back to the microsecond, in any zone", () => {
  const instant = fc.tuple(fc.integer({ min: 0, max: 9e13 }), fc.integer({ min: -11, max: 12 }));
  const property = fc.property(fc.array(instant, { minLength: 1 }), (instants) => {
    const cells = instants.map(([us, hours]) => {
      const local = new Date(1.7e12 + Math.floor(us / 1000) + 3.6e6 * hours).toISOString().slice(0, -1);
      const zone = `${hours < 0 ? "-" : "+"}${String(Math.abs(hours)).padStart(2, "0")}:00`;
      return local + String(us % 1000).padStart(3, "0") + zone;
    });
    const sorted = instants.map(([us]) => us).toSorted((a, b) => a - b);
    const { timesS } = read(lines("at", cells), { tickS: 0 });
    assert.equal(
      timesS,
      sorted.map((us) => (us - sorted[0]) / 1e6),
    );
  });
  fc.assert(property, { seed: 1 });
});

test("a file that can be read in two ways asks for a key, and each answer gives its times", async () => {
  const wave = Array.from({ length: 48 }, (_, i) => (3000 + 2500 * Math.sin(i / 8)).toFixed(2));
  for (const [text, key, answers] of [
    [
      "time\n01/02/2025 08:00\n02/02/2025 08:00\n",
      "dateOrder",
      { dayFirst: 86_400, monthFirst: 31 * 86_400 },
    ],
    ["time\n25-01-30 08:00\n25-01-31 08:00\n", "dateOrder", { yearFirst: 86_400 }],
    ["time\n0.333333\n0.333345\n0.333912\n", "timeUnit", { days: 50, s: 0.000579 }],
    ["timestamp\n45660.333333\n45661.333345\n", "timeUnit", { days: 86_401, s: 1.000012 }],
    ["time\n125959\n130000\n", "timeUnit", { hhmmss: 1, s: 4041 }],
    ["date,time\n2025-01-31,0859\n2025-01-31,0900\n", "timeUnit", { hhmm: 60 }],
    ["time\n500000000000\n500000002000\n", "timeUnit", { us: 0.002 }],
    [wave.join("\n"), "timeUnit", { s: Math.max(...wave) - Math.min(...wave) }],
    ["3\n0\n5\n3\n1\n", "timeUnit", { s: 5 }],
    ["arrivals\n3\n0\n5\n3\n1\n", "timeUnit", { s: 5 }],
    ["minute,devices\n0,5\n1,7\n", "timeColumn", { minute: 60 }],
    ["time_s,time_ms\n0,20\n5,30\n", "timeColumn", { time_s: 5, time_ms: 0.01 }],
    ["sent,heard\n08:00:00,08:00:01\n08:00:02,08:00:05\n", "timeColumn", { sent: 2, heard: 4 }],
    ["meter,Elapsed (min)\n1,2\n2,4\n", "timeColumn", { "elapsed (min)": 120 }],
    ["date,time_s\n2025-01-31,10\n2025-02-01,20\n", "timeColumn", { "date + time_s": 86_410, time_s: 10 }],
    ["time_s,wakeups\n0,5\n10,9\n20,4\n", "countColumn", { wakeups: 20, none: 20 }],
    [lines("time_s", [...Array(20).fill(0), ...Array(20).fill(900)]), "tickS", { 0: 900 }],
  ] as const) {
    await assertRefused(() => read(text), new RegExp(`set traffic\\.${key} to`));
    for (const [answer, spanS] of Object.entries(answers)) {
      const { timesS } = read(text, { [key]: key === "tickS" ? Number(answer) : answer });
      assertClose(timesS.at(-1), spanS, 1e-6, `${text} with ${answer}`);
    }
  }
  assert.equal(read("time\n01/02/2025 08:00:00\n01/02/2025 08:00:01\n").timesS, [0, 1]);
});

test("a time that cannot be right is refused with its line and its cause", async () => {
  for (const [text, message] of [
    ["time\n1\nsoon\n", /line 3: time is "soon", but must be a number or a time/],
    ["id,time\n1,\n", /line 2: time is empty/],
    ["time\n2025-02-30T08:00:00\n", /line 2: .*no such date/],
    ["time\n2025-02-03T25:00:00\n", /line 2: .*no such time of day/],
    ["time\n13/01/2025 08:00\n01/14/2025 08:00\n", /line 3: .*not in the order of the dates above/],
    ["time\n2025-01-31T08:00:00\n2025-01-31T08:00:00Z\n", /line 3: .*without a zone/],
    ["time\n2025-10-26 02:59 CEST\n2025-10-26 02:00 CET\n", /line 3: .*in CEST/],
    ["time\n2025-01-31\n", /no time of day/],
    ["time\n59:58.3\n00:01.2\n", /cut it to minutes and seconds/],
    ["time\n09:00:00\n22:00:00\n07:00:00\n", /line 4: .*the day after/],
    ["time_s\n1738367999000\n", /cannot be seconds/],
    ["meter,time_ms\na,1.73831E+12\nb,1.73831E+12\n", /last digits are lost/],
    ["time\n1738310000000\n1738320000000\n", /last digits are lost/],
    ["meter,time_s\na,1\nb,2\nTotal,3\n", /line 4: is a total/],
    ["time_s,devices\n0,1.5\n1,2\n", /line 2: devices .* whole number/],
    ["time_s;devices\n0;5.000\n1;12.000\n", /line 2: .*thousands separator/],
    ["time_s\n", /has 0 activation times/],
    ["a,2025-03-01 08:00:01\nb,2025-03-01 08:00:02\n", /no header row/],
  ]) {
    await assertRefused(() => read(text), message);
  }
  await assertRefused(() => read("time\n1\n", { timeUnit: "sec" }), /^traffic\.timeUnit: is "sec"/);
});

test("the tick is the step to which times were rounded, where devices share one", () => {
  for (const [header, cells, tickS] of [
    ["time", ["08:00", "08:00", "08:03"], 60],
    ["time", ["08:00:00", "08:00:00", "08:00:07"], 1],
    ["time", ["08:00:00", "08:00:00", "08:01:00", "08:02:00"], 60],
    ["time", ["08:00:00.000", "08:00:00.000", "08:00:01.000", "08:00:03.000"], 1],
    ["time_ms", [1738310401000, 1738310401000, 1738310402000], 1],
    ["time_s", [0.1, 0.1, 0.4], 0.1],
    ["time_s", [0, 0, 0.25, 0.75], 0.25],
    ["time_min", [0, 0, 1], 60],
    ["time_s", [0.001, 0.001, 0.004, 0.005], 0],
    ["time", ["08:00", "08:01"], 0],
  ]) {
    assert.is(read(lines(header, cells)).tickS, tickS, String(cells));
  }
});

test("counts are spread evenly over their own intervals", () => {
  const file = read("time_s,devices\n120,8000\n0,5000\n60,12000\n");
  const times = activationTimesS(trafficKey.parse({ file }));
  const before = (seconds) => times.filter((time) => time < seconds).length;
  assert.equal([60, 120, 180].map(before), [5000, 17_000, 25_000]);
  assertClose(before(90) - 5000, 6000, 4 * Math.sqrt(12_000 / 4));
  assert.ok(times.every((time, i) => i === 0 || time >= times[i - 1]));
});

test("a log in whole seconds gives the result of the exact times, unless the bursts are kept", async () => {
  const exact = Array.from(createRandom({ seed: 1 }).uniforms(12_000), (share) => 20 * share);
  const file = lines("time_s", exact.map(Math.floor));
  const [truth, spread, bursts] = await Promise.all(
    [{ file: exact }, { file }, { file, tickS: 0 }].map((traffic) => rowOf({}, { traffic, replications: 4 })),
  );
  // Some 700 collisions a replication, so two sets of times differ by 5%. Even steps would give two thirds fewer.
  const collisions = ({ metrics }) => metrics.collisionProbability.mean;
  assertClose(collisions(spread) / collisions(truth), 1, 0.2);
  assertClose(spread.metrics.successProbability.mean, 1, 1e-3);
  assert.ok(bursts.metrics.successProbability.mean < 0.98);
  assert.equal(spread.used, {
    "traffic.timeColumn": "time_s",
    "traffic.devices": 12_000,
    "traffic.periodS": 20,
    "traffic.tickS": 1,
    "rach.backoffMs": 20,
    bottleneck: "none",
  });
  assert.match(spread.notes.join(), /12000 devices over 20 s: "time_s" .* tick of 1 s.*traffic\.tickS to 0/);
  assert.not.match(bursts.notes.join(), "tick");
});

test("a saved result runs again to the same rows, and so does one of 0.1.0", async () => {
  const traffic = { timeColumn: "at", timeUnit: "ms" };
  const sweep = { "traffic.file": ["at,devices\n0,50\n100,70\n", "at\n1\n5\n"], "traffic.tickS": [0, 2] };
  const first = await run({ model: "rach", replications: 2, traffic, schemes: { plain: {} }, sweep });
  assert.equal(
    first.rows.map(({ used }) => used["traffic.periodS"]),
    [0.1, 2.1, 0.004, 2.004],
  );
  assert.equal((await run(JSON.parse(JSON.stringify(first.scenario)))).rows, first.rows);

  const old = JSON.parse(readFileSync("test/fixtures/0.1.0/arrivals-result.json", "utf8"));
  const [row] = (await run(old.scenario)).rows;
  assert.equal(row.used, { ...old.rows[0].used, bottleneck: "none" });
});

test("no key is ignored in silence, and no search replaces the file", async () => {
  const file = read("time_s,devices\n0,50\n1,70\n");
  await assertRefused(() => rowOf({}, { traffic: { file, timeUnit: "ms" } }), /^traffic\.timeUnit: .*again/);
  assert.match((await rowOf({}, { traffic: { devices: 5, tickS: 1 } })).notes.join(), "tickS has no effect");
  await assertRefused(
    () => rowOf({}, { traffic: { file: "time_s,devices\n0,9e6\n1,9e6\n" } }),
    /18000000 devices/,
  );
  const search = { vary: "traffic.devices", require: ["successProbability>=0.5"] };
  await assertRefused(() => capacity({ model: "rach", traffic: { file } }, search), /file in traffic\.file/);
});

test.run();
