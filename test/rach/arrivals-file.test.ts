import { test } from "uvu";
import * as assert from "uvu/assert";
import { readArrivals } from "../../src/rach/arrivals-file.ts";
import { assertRefused } from "../support/assert.ts";
import { rowOf } from "./support.ts";

const read = (text) => readArrivals(text, "wake.csv");

test("the same times are read however they are written", () => {
  for (const text of [
    "time_s\n0\n0.25\n61.5\n",
    "time_s\n45660\n45660.25\n45721.5\n",
    "10\n71.5\n10.25",
    "Outage of 31 January\n\nmeter;Arrival time (s)\r\na;0\r\n;\r\nb;0,25\r\nc;61,5\r\n",
    "id,timestamp\n1,1738367999\n2,1738367999.25\n3,1738368060.5\n",
    "time_ms\n1738367999000\n1738367999250\n1738368060500\n",
    "2025-01-31T23:59:59Z\n2025-01-31T23:59:59.250Z\n2025-02-01T00:01:00.5Z\n",
    "Timestamp\n2025-01-31 23:59:59\n2025-01-31 23:59:59.25\n2025-02-01 0:01:00.500000\n",
    "time\n2025-02-01T00:59:59+01:00\n2025-01-31T18:29:59.25-0530\n2025-02-01T00:01:00.5 UTC\n",
  ]) {
    assert.equal(read(text), [0, 0.25, 61.5], text);
  }
});

test("a doubtful time is refused with its line and value", async () => {
  for (const [text, message] of [
    ["time\n1\nsoon\n", /line 3: time is "soon", but must be a number of seconds or an ISO timestamp/],
    ["id,time\n1,\n", /line 2: time is empty/],
    ["time\n01/02/2025 08:00:00\n", /line 2: .*ISO timestamp/],
    ["time\n2025-02-30T08:00:00\n", /line 2: .*no such date/],
    ["time\n2025-02-03T25:00:00\n", /line 2: .*no such date or hour/],
    ["time\n5\n2025-01-31T08:00:00Z\n", /line 3: .*line 2 has a number/],
    ["time\n2025-01-31T08:00:00\n2025-01-31T08:00:00Z\n", /line 3: .*without a zone/],
    ["timestamp\n1738367999000\n", /name the column time_ms/],
    ["meter,time_s\na,1\nb,2\nTotal,3\n", /line 4: is a total/],
    ["timestamp\n45660.3333\n45660.3334\n", /line 2: .*count of days/],
    ["time_s\n", /has 0 activation times/],
    ["meter,when\n1,2\n", /time_s/],
  ]) {
    await assertRefused(() => read(text), message);
  }
});

test("a scenario takes the text of the file", async () => {
  assert.is((await rowOf({}, { traffic: { file: "time_s\n0\n2\n4\n" } })).used["traffic.devices"], 3);
});

test.run();
