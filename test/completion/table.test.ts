import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { survey } from "../../bench/surveys.ts";
import { completeTable } from "../../src/completion/index.ts";
import { assertClose, assertRefused } from "../support/assert.ts";

const { values } = survey(60, 4, 0.7).matrix;
// Every row gets a measurement, so that every gap can be filled.
for (let i = 0; i < 60; i++)
  if (values.subarray(4 * i, 4 * i + 4).every(Number.isNaN)) values[4 * i] = -80 - i / 8;

/** Columns gw1 to gw4, after any others, each given as a function of the row. */
function csv({ gap = "", digits = 3, others = {} } = {}) {
  const rows = Array.from({ length: 60 }, (_, i) => [
    ...Object.values(others).map((cell) => cell(i)),
    ...Array.from(values.subarray(4 * i, 4 * i + 4), (y) => (Number.isNaN(y) ? gap : y.toFixed(digits))),
  ]);
  return [[...Object.keys(others), "gw1", "gw2", "gw3", "gw4"], ...rows]
    .map((row) => `${row.join(",")}\n`)
    .join("");
}

const cellsOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
const GATEWAYS = ["gw1", "gw2", "gw3", "gw4"];
const others = {
  "": (i) => i,
  when: (i) => `2024-01-01 10:${i}`,
  clock: (i) => 1.7e9 + 3 * i,
  tx_y_coord: (i) => -111 - i / 10,
  west: (i) => -111.8 - i / 1e4,
  spreading: (i) => 7 + (i % 5),
  note: (i) => `=A${i}`,
};

test("times, positions, counters and text are left out, named in a note, and copied unchanged", async () => {
  const text = csv({ others, gap: "-101.0" });
  const result = await completeTable(text, { missing: [-101] });
  assert.equal(result.columns, GATEWAYS);
  for (const name of Object.keys(others)) assert.match(result.notes.join(" "), name || "(no name)");
  const filled = cellsOf(result.text).flat();
  cellsOf(text)
    .flat()
    .forEach((cell, k) =>
      cell === "-101.0" ? assert.match(filled[k], /^-\d+\.\d\d$/) : assert.is(filled[k], cell),
    );
  assert.equal(result.rmseDb, (await completeTable(csv({ others, gap: "N/A" }))).rmseDb);
});

test("patterns choose and exclude columns", async () => {
  const chosen = async (...columns) => (await completeTable(csv({ others }), { columns })).columns;
  assert.equal(await chosen("GW?", "!gw3"), ["gw1", "gw2", "gw4"]);
  assert.equal(await chosen("gw1,gw4"), ["gw1", "gw4"]);
  assert.equal(await chosen("!*1"), GATEWAYS.slice(1));
  const { notes } = await completeTable(csv({ others }), { columns: ["gw*", "tx*"] });
  assert.match(notes[0], /because you chose them.*tx_y_coord/);
  await assertRefused(() => chosen("gv1"), /no column matches "gv1". Did you mean "gw1"/);
  await assertRefused(() => chosen("when", "gw*"), /line 2: when is "2024/);
  await assertRefused(() => chosen("!gw*", "!spreading"), /no column of received power/);
});

test("a file that is neither a table of power nor a log is refused, and an SNR is not taken as power", async () => {
  const lines = (header, line) => `${header}\n${Array.from({ length: 30 }, (_, i) => line(i)).join("\n")}\n`;
  const foreign = lines("Empfänger,Pegel,Abstand", (i) => `e${i % 3},${-90 - (i % 17)},${(i % 11) - 7}`);
  await assertRefused(
    () => completeTable(foreign),
    /only "Pegel" looks like received power.*like an SNR.*--receiver/,
  );
  const counts = lines("apples,pears", (i) => `${i % 7},${(3 * i) % 11}`);
  await assertRefused(() => completeTable(counts), /no value is negative/);
  const reports =
    "frame,slot,site,sector,outcome,device,gain_db\n0,0,s0,0,detected,d4,-15.65\n0,0,s0,2,collision,,\n";
  await assertRefused(() => completeTable(reports), /holds sector reports.*links classify/);
  assert.equal((await completeTable(csv({ others: { snr: (i) => (i % 11) - 7 } }))).columns, GATEWAYS);
});

test("values beside a marker are asked about", async () => {
  const text = readFileSync("test/fixtures/power/near-markers.csv", "utf8");
  await assertRefused(() => completeTable(text), /--missing -200 --missing -199 --missing -198/);
  await assertRefused(
    () => completeTable(text, { missing: [-200] }),
    /line 2: -199, -198 lie far.* 6 of 724 cells/,
  );
  // Taken as measured, they give 12.9 dB.
  assertClose((await completeTable(text, { missing: [-200, -199, -198] })).rmseDb.blend, 4.2, 0.4);
  assert.is((await completeTable(text, { missing: [-200], real: [-199, -198] })).measuredCells, 724);
});

test("a marker that was not named is refused, wherever it lies; whole-number readings are no marker", async () => {
  for (const digits of [0, 3]) {
    for (const gap of ["-101", "100", "-200", "0", "-999", "-77.7"]) {
      await assertRefused(
        () => completeTable(csv({ gap, digits })),
        new RegExp(`line \\d+: ${gap} looks like a marker`),
      );
    }
    assert.ok((await completeTable(csv({ digits }))).filledCells > 0);
  }
  await assertRefused(() => completeTable("a,b\n-60,-101\n-62,-70\n-65,-75\n-101,-80\n"), /--missing -101/);
  await assertRefused(() => completeTable(csv({ gap: "none heard" })), /is "none heard".*--missing/);
  await assertRefused(() => completeTable(csv({ gap: "-9999" })), /is "-9999".*--missing/);
  assert.is((await completeTable(csv({ gap: "-101" }), { real: [-101] })).filledCells, 0);
  assert.ok((await completeTable(csv({ gap: "None heard" }), { missing: ["none heard"] })).filledCells > 0);
});

test("a column with nothing measured stays empty and is reported", async () => {
  const { text, emptyColumns, notes } = await completeTable(csv({ others: { gw0: () => -101 } }), {
    missing: ["-101"],
  });
  assert.equal(emptyColumns, ["gw0"]);
  assert.match(notes.join(" "), "Left empty, with nothing measured: gw0");
  assert.ok(
    cellsOf(text)
      .slice(1)
      .every(([first, ...rest]) => first === "" && !rest.includes("")),
  );
});

test("a row of units is copied, and a row with nothing measured gets the column means and is reported", async () => {
  const { text, emptyLines, filledCells, notes } = await completeTable("a,b\n-,-\n-60,-70\n\n,\n-62,-73\n");
  assert.match(text, /^a,b\n-,-\n-60,-70\n-6\d\.\d\d,-\d\d\.\d\d\n-62,-73\n$/);
  assert.equal([emptyLines, filledCells], [[5], 2]);
  assert.match(notes.join(" "), /row of units: line 2\. .*column means, and have their error: line 5\./);
});

test("the order of the columns and a separator at the end of each line change nothing, and a total is refused", async () => {
  const mirrored = (text) =>
    `${cellsOf(text)
      .map((cells) => cells.toReversed().join())
      .join("\n")}\n`;
  const { text, columns } = await completeTable(csv());
  assert.is((await completeTable(mirrored(csv()))).text, mirrored(text));
  assert.equal((await completeTable(csv().replaceAll("\n", ",\n"))).columns, columns);
  await assertRefused(
    () => completeTable("at,a,b\nx,-60,-70\ny,-62,\nTotal,-122,-70\n"),
    /line 4: is a total/,
  );
});

test("the separator and decimal mark are kept, and a table needs a header", async () => {
  const european = (text) => text.replaceAll(",", ";").replaceAll(".", ",");
  assert.is((await completeTable(european(csv()))).text, european((await completeTable(csv())).text));
  await assertRefused(() => completeTable("-60,-70\n-61,\n-65,-72\n"), /needs a header row/);
  await assertRefused(() => completeTable("a,b\n"), /has 0 measured cells/);
});

test("the command writes the API's table, and leaves the old file when it refuses", async () => {
  const folder = mkdtempSync(join(tmpdir(), "rachlab-"));
  const [given, out] = [join(folder, "in.csv"), join(folder, "out.csv")];
  const command = (...args) =>
    spawnSync(process.execPath, ["build/cli/rachlab.js", "links", "complete", given, "--out", out, ...args], {
      encoding: "utf8",
    });
  try {
    writeFileSync(given, csv({ gap: "-200" }));
    writeFileSync(out, "old");
    assert.is(command().status, 2);
    assert.equal([readFileSync(out, "utf8"), readdirSync(folder).length], ["old", 2]);
    const { stdout } = command("--missing", "-200", "--columns", "gw*");
    const { text, rmseDb } = await completeTable(csv({ gap: "-200" }), { missing: [-200] });
    assert.is(readFileSync(out, "utf8"), text);
    assert.match(command("--missing", "-200", "--out", given).stderr, "in.csv: is named twice");
    assert.match(stdout, `${rmseDb.blend.toFixed(2)} dB RMS, against ${rmseDb.columnMean.toFixed(2)} dB`);
    assert.match(stdout, /columns of power +gw1, gw2, gw3, gw4\n/);

    const chances = join(folder, "chances.csv");
    const asked = [
      "--missing",
      "-200",
      "--columns",
      "gw*",
      "!gw4",
      "--gaps",
      "not-heard",
      "--json",
      "--chances",
    ];
    assert.is(command(...asked, join(folder, "absent", "chances.csv")).status, 2);
    assert.equal([readFileSync(out, "utf8"), readdirSync(folder).length], [text, 2]);
    const summary = JSON.parse(command(...asked, chances).stdout);
    const options = { missing: [-200], columns: ["gw*", "!gw4"], gaps: "not-heard", chances: true };
    assert.equal(
      { ...summary, text: readFileSync(out, "utf8"), chancesText: readFileSync(chances, "utf8") },
      await completeTable(csv({ gap: "-200" }), options),
    );
    assert.equal([summary.gaps, summary.rmseDb.blend], ["not-heard", null]);
    assert.match(readFileSync(chances, "utf8"), /^gw1,gw2,gw3,gw4\n([01]\.\d{4},){3}-\d/);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test.run();
