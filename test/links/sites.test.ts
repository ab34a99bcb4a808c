import { test } from "uvu";
import * as assert from "uvu/assert";
import { readSites } from "../../src/links/sites.ts";
import { assertAllClose, assertRefused } from "../support/assert.ts";

const step = ([a, b]) => [b.xM - a.xM, b.yM - a.yM];

test("metres are read as they are, with an azimuth where there is one", () => {
  assert.equal(readSites("My sites\n\nName;Y_M;Site_ID;X_M;Azimuth_deg\nx;2,5;007;-1;90\ny;4;b;3;\n"), [
    { id: "007", xM: -1, yM: 2.5, azimuthDeg: 90 },
    { id: "b", xM: 3, yM: 4 },
  ]);
});

// On WGS 84 at 45°, a degree is 111,132 m of latitude and 78,847 m of longitude; on the equator, 111,319 m of longitude.
test("degrees become metres east and north, across the date line too", () => {
  assertAllClose(step(readSites("site,latitude,longitude\na,44.995,7\nb,45.005,7")), [0, 1111.32], 0.01);
  assertAllClose(step(readSites("site,LAT,LON\na,-45,7\nb,-45,7.01")), [788.47, 0], 0.06);
  assertAllClose(step(readSites("site,latitude,longitude\na,0,179.995\nb,0,-179.995")), [1113.19, 0], 0.01);
});

test("a bad file is refused with its place", async () => {
  for (const [text, pattern] of [
    ["site,x_m,y_m\n", /^f\.csv: has 0 sites/],
    ["site,east,north\na,1,2", /needs a column named x_m or latitude/],
    ["site,x_m\na,1", /needs a column named y_m/],
    ["x_m,y_m\n1,2", /needs a column named site or site_id/],
    ["site,x_m,y_m\na,1,2\nb,,2", /line 3: x_m is empty/],
    ["site,x_m,y_m\na,1,2\nTotal,1,2", /line 3: site is "Total"/],
    ["site,x_m,y_m\n,1,2", /line 2: site is empty/],
    ["site,x_m,y_m\na,1,2\na,3,4", /line 3: site "a" is also on line 2/],
    [
      "site,latitude,longitude\na,144.9,-37.8",
      /line 2: latitude is "144.9", but must be a number from -90 to 90/,
    ],
    [
      "site,latitude,longitude\na,0,0\nb,-37.8,144.9\nc,-37.81,144.91",
      /line 2: the site at 0, 0 is \d+ km from/,
    ],
  ]) {
    await assertRefused(() => readSites(text, "f.csv"), pattern);
  }
});

test.run();
