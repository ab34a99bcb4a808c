import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { capacity } from "../../src/capacity/capacity.ts";
import { formatCapacity } from "../../src/report/capacity.ts";
import { resultCsv } from "../../src/report/csv.ts";
import { formatResult } from "../../src/report/terminal.ts";
import { run } from "../../src/study/run.ts";
import { judgedAgain } from "../../src/study/verdicts.ts";
import { cli, folderWith } from "../node/support.ts";
import { assertRefused } from "../support/assert.ts";
import { toyScenario } from "../support/toy.ts";

const cells = toyScenario(({ x, y }) => ({ success: x, delay: x === 0 ? NaN : y, phones: x / 2 }), {
  cases: "name,knobs.x,knobs.y\ngood,1,5\nslow,1,30\nedge,0.99,5\nlossy,0.9,5\nfine,1,9\ndead,0,5\n",
});
const require = ["success>=99%", "delay<=10"];
const verdicts = ({ rows }) => rows.map(({ point, meets }) => `${point.case} ${meets}`);
const EXPECTED = ["dead false", "lossy false", "slow false", "edge null", "good true", "fine true"];

test("rows that fail come first, worst at the top, then those too close to call", async () => {
  const [result, plain] = [await run(cells, { require }), await run(cells)];
  assert.equal(verdicts(result), EXPECTED);
  assert.equal(result.require, ["success>=0.99", "delay<=10"]);
  for (const { meets: _, index, ...row } of result.rows) assert.equal(row, plain.rows[index]);
  assert.not("meets" in plain.rows[0] || "require" in plain);
  assert.equal(judgedAgain(await run(cells, { require: "success<=0.5" }), require), result);
});

test("the terminal and the CSV show the verdicts in that order", async () => {
  const result = await run(cells, { require });
  assert.match(formatResult(result), /meets[^]*dead +one +NO[^]*edge +one +too close[^]*good +one +yes/);
  assert.match(formatResult(result), "2 met, 3 failed, 1 too close to call");
  const { data } = Papa.parse(resultCsv(result), { header: true, skipEmptyLines: true });
  assert.equal(
    data.filter(({ metric }) => metric === "success").map((line) => `${line.case} ${line.meets || null}`),
    EXPECTED,
  );
});

test("a part's metric can be required, with its own success share, and is then shown", async () => {
  const result = await run(cells, { require: ["smart-phones.success>=0.48", "smart-phones.delay<=12"] });
  assert.equal(verdicts(result).slice(-3), ["lossy false", "good true", "edge true"]);
  assert.match(formatResult(result), /slow +one +NO.*\n +· smart-phones +50\S* .* 60\n/);
  await assertRefused(
    () => run(cells, { require: ["success>=0.5", "smart-phones.delay<=12"] }),
    /Add a requirement on smart-phones\.success/,
  );
  await assertRefused(
    () => run(cells, { require: "phones.success>=0.5" }),
    /Did you mean "smart-phones.success"/,
  );
});

test("capacity takes a part's metric, and prints its line under each answer", async () => {
  const scenario = toyScenario(({ x, y }) => ({ phones: x <= y ? 0.9 : 0.1 }), {
    sweep: { "knobs.y": [20, 60] },
  });
  const result = await capacity(scenario, {
    vary: "knobs.x",
    require: "smart-phones.success>=0.5",
    min: 0,
    max: 100,
  });
  assert.match(
    formatCapacity(result),
    /\n20 +one +20 .* 20\n +· smart-phones +90\S* .*\n60 +one +60 .* 20\n +· smart-phones/,
  );
});

test("a finished folder is judged anew without being run again", async () => {
  const folder = folderWith({
    "study.json": { model: "rach", traffic: { shape: "burst" }, schemes: { plain: {} }, cases: "cells.csv" },
    "cells.csv": "name,traffic.devices\n<b>few,10\nmany,2000\n",
  });
  const command = (...args) => cli(folder, ["study.json", "--out", "out", ...args]);
  const read = (name) => readFileSync(join(folder, "out", name), "utf8");
  const misspelt = await command("--require", "success>=0.9");
  assert.equal([misspelt.code, existsSync(join(folder, "out"))], [2, false]);

  await command();
  const judging = ["--require", "successProbability>=0.9", "--json"];
  const fresh = (await cli(folder, ["study.json", ...judging])).stdout;
  assert.equal(verdicts(JSON.parse(fresh)), ["many false", "<b>few true"]);
  assert.is((await cli(folder, ["out/", ...judging])).stdout, fresh);
  assert.is((await command(...judging)).stdout, fresh);
  assert.is(read("result.json"), fresh);
  assert.match(
    read("report.html"),
    /1 met, 1 failed[^]*<th>many · plain<\/th><td><i>meets<\/i>NO<[^]*&lt;b&gt;few/,
  );
});

test.run();
