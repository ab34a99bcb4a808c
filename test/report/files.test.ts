import { parseHTML } from "linkedom";
import Papa from "papaparse";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { run } from "../../src/index.ts";
import { reportFiles } from "../../src/report/files.ts";
import { formatEstimate } from "../../src/report/format.ts";

async function filesOf(result) {
  const files = await reportFiles(result, parseHTML("<html></html>").document);
  return { ...files, "results.csv": Array.from(files["results.csv"]).join("") };
}
const labels = ['<script>alert("x")</script>', "=SUM(A1), 'b' & c", "../../up"];

test("labels stay text in every file, and never become names", async () => {
  const schemes = Object.fromEntries(labels.map((label) => [label, { type: "static" }]));
  const files = await filesOf(
    await run({ model: "beam", replications: 5, schemes, sweep: { "cell.beams": [2, 4] } }),
  );
  for (const [name, text] of Object.entries(files)) {
    assert.match(name, /^(figures\/)?[a-z0-9-]+\.(svg|csv|html)$/);
    if (name.endsWith(".csv")) continue;
    assert.not.match(text, "<script", name);
    assert.not.match(text, /&(?!(amp|lt|gt|quot|#\d+);)/, name);
  }
  assert.match(parseHTML(files["report.html"]).document.querySelector("tbody").textContent, labels[0]);
  const { data } = Papa.parse(files["results.csv"], { header: true, skipEmptyLines: true });
  assert.equal([...new Set(data.map((line) => line.scheme))], [labels[0], `'${labels[1]}`, labels[2]]);
});

test("the CSV holds every metric of every row exactly", async () => {
  const result = await run({ model: "beam", replications: 5, sweep: { "receiver.anyBeam": [false, true] } });
  const { data } = Papa.parse((await filesOf(result))["results.csv"], {
    header: true,
    skipEmptyLines: true,
    dynamicTyping: true,
  });
  const expected = result.rows.flatMap(({ point, scheme, metrics }) =>
    Object.entries(metrics).map(([name, { mean, low }]) => [
      point["receiver.anyBeam"],
      scheme,
      name,
      mean,
      low,
    ]),
  );
  assert.equal(
    data.map((line) => [line["receiver.anyBeam"], line.scheme, line.metric, line.mean, line.low]),
    expected,
  );
});

test("swept files that differ only near their end stay apart, and short", async () => {
  const sitesTo = (last) =>
    `site,x_m,y_m\n${Array.from({ length: 150 }, (_, i) => `${i},${30 * i},0\n`).join("")}end,${last},50\n`;
  const files = await filesOf(
    await run({
      model: "cran",
      replications: 1,
      frames: 1,
      access: { arrivalRate: 20 },
      schemes: { coin: { type: "baseline" } },
      sweep: { "network.sites": [sitesTo(1), sitesTo(2)] },
    }),
  );
  const { data } = Papa.parse(files["results.csv"], { header: true, skipEmptyLines: true });
  const inCsv = [...new Set(data.map((line) => line["network.sites"]))];
  const lines = parseHTML(files["report.html"]).document.querySelector("tbody").children;
  assert.equal(
    inCsv.map((cell) => `list of 151 ${cell.slice(-7)} · coin`),
    [...lines].map((line) => line.firstChild.textContent),
  );
  assert.is(inCsv.length, 2);
});

const small = {
  beam: { model: "beam", replications: 3 },
  "beam with no arrivals": { model: "beam", replications: 1, traffic: { arrivalRate: 0 } },
  cran: {
    model: "cran",
    replications: 2,
    frames: 1,
    network: { sites: 9, sideM: 95 },
    access: { arrivalRate: 40 },
  },
  "cran with no arrivals": {
    model: "cran",
    replications: 1,
    frames: 1,
    network: { sites: 2 },
    access: { arrivalRate: 0 },
  },
  rach: { model: "rach", replications: 2, traffic: { devices: 500 } },
};
for (const [name, scenario] of Object.entries(small)) {
  test(`${name} draws stand-alone figures and a report that needs nothing else`, async () => {
    const files = await filesOf(await run(scenario));
    const figures = Object.keys(files).filter((file) => file.endsWith(".svg"));
    assert.ok(figures.length > 0);
    for (const file of figures) {
      assert.match(files[file], 'xmlns="http://www.w3.org/2000/svg"');
      assert.not.match(files[file], /NaN|undefined|Infinity/, file);
    }
    assert.ok(files["report.html"].match(/<figure/g).length >= figures.length);
    assert.not.match(files["report.html"], /\b(src|href)=/);
  });
}

test("an estimate shows as many figures as its interval supports", () => {
  assert.is(formatEstimate({ mean: 6.24312, low: 6.228, high: 6.2582 }), "6.243 ± 0.015");
  assert.is(formatEstimate({ mean: 0.998, low: 0.991, high: 1 }, 100), "99.80 [99.10, 100]");
  assert.is(formatEstimate({ mean: 14.8845, low: 14.8792, high: 14.8898 }), "14.88 ± 0.01");
  assert.is(formatEstimate({ mean: 0.9999967, low: 0.9999919, high: 1 }, 100), "99.9997 [99.9992, 100]");
  assert.is(formatEstimate({ mean: 0.999983, low: 0.999893, high: 0.999998 }, 100), "99.998 [99.989, 100]");
  assert.is(formatEstimate({ mean: 1, low: 0.999907, high: 1 }, 100), "100 [99.991, 100]");
  assert.is(formatEstimate({ mean: 0.99998, low: null, high: null }, 100), "99.998");
  assert.is(formatEstimate({ mean: 0, low: -0.0093, high: 0.0093 }), "0 ± 0.0093");
  assert.is(formatEstimate({ mean: 13, low: 12, high: 13 }), "13 [12, 13]");
  assert.is(formatEstimate({ mean: null, low: null, high: null }), "n/a");
});

test.run();
