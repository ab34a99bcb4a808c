import { test } from "uvu";
import * as assert from "uvu/assert";
import { readSites } from "../../src/links/sites/read.ts";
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

const point = (longitude, latitude, properties = null) => ({
  type: "Feature",
  properties,
  geometry: { type: "Point", coordinates: [longitude, latitude, 400] },
});
const geoJson = (features) => JSON.stringify({ type: "FeatureCollection", features });
const PLACES = [
  [10.01, 50.01],
  [10.02, 50.012],
  [10.015, 50.02],
];
const lines = (header, line) => [header, ...PLACES.flatMap(line)].join("\n");
const plain = readSites(lines("site,lon,lat", (place, b) => `g${b},${place.join()}`));
const unnamed = plain.map((site, b) => ({ ...site, id: `unnamed-${b + 1}` }));

test("an OpenCellID export has one site for each place, with its header or without", async () => {
  const header =
    "radio,mcc,net,area,cell,unit,lon,lat,range,samples,changeable,created,updated,averageSignal";
  const cells = (place, b) =>
    [0, 1, 2].map((s) => `LTE,1,1,7,${256 * b + s},-1,${place.join()},1000,3,1,1700000000,1700000000,0`);
  const text = lines(header, cells);
  assert.equal(readSites(text), unnamed);
  const headerless = text.slice(header.length + 1);
  assert.equal(readSites(headerless), unnamed);
  await assertRefused(() => readSites(headerless.replace("50.012", "north")), /line 4: lat is "north"/);
});

test("gateway lists and GeoJSON points are read, with names where they have them", () => {
  assert.equal(readSites(lines("gateway_id,lng,lat", (place, b) => `g${b},${place.join()}`)), plain);
  assert.equal(readSites(lines("Name,ID,lng,lat", (place, b) => `g${b},same,${place.join()}`)), plain);
  assert.equal(readSites(lines("name,lng,lat", (place) => `NA,${place.join()}`)), unnamed);
  assert.equal(
    readSites(`\uFEFF${geoJson(PLACES.map((place, b) => point(...place, { Name: `g${b}` })))}`),
    plain,
  );
  assert.equal(readSites(geoJson(PLACES.map((place, b) => ({ ...point(...place), id: `g${b}` })))), plain);
  assert.equal(readSites(JSON.stringify({ geometry: { type: "MultiPoint", coordinates: PLACES } })), unnamed);
});

test("rows at one place are one site, unless they are named as two", () => {
  assert.equal(readSites("site,x_m,y_m,azimuth\na,1,2,0\na,1,2,120\nb,1,2,NA"), [
    { id: "a", xM: 1, yM: 2, azimuthDeg: 0 },
    { id: "b", xM: 1, yM: 2 },
  ]);
  assert.is(readSites("name,cell_id,easting,northing\na1,1,5,6\na2,2,5,6").length, 1);
});

test("a bad file is refused with its place", async () => {
  for (const [text, pattern] of [
    ["site,x_m,y_m\n", /^f\.csv: has 0 sites/],
    ["site,east,north\na,1,2", /needs a column named x_m or latitude/],
    ["site,x_m\na,1", /needs a column named y_m/],
    ["a,1,2\nb,3,4", /found no header row with columns such as site/],
    ['{"features": [', /f\.csv: is not valid JSON/],
    [`// Gateways\n${geoJson([point(10, 50)])}`, /is not valid JSON/],
    [geoJson([point(null, "50")]), /feature 1: longitude is empty/],
    ['[{"lat": 1, "lon": 2}]', /is JSON, but not GeoJSON/],
    [
      geoJson([point(10, 50), { geometry: { type: "Polygon" } }]),
      /feature 2: its geometry is .*Polygon.*must be a Point/,
    ],
    [geoJson([point(10, 50), { geometry: null }]), /feature 2: its geometry is null/],
    [geoJson([point(1113194, 6446275)]), /feature 1: latitude is "6446275", but must be a number from -90/],
    ["site,x_m,y_m\na,1,2\nb,,2", /line 3: x_m is empty/],
    ["site,x_m,y_m\na,1,2\nTotal,1,2", /line 3: site is "Total"/],
    ["site,x_m,y_m\n,1,2", /line 2: site is empty/],
    ["site,x_m,y_m\na,1,2\na,3,4", /line 3: site "a" is also on line 2, at another place/],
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
