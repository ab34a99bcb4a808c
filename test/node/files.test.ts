import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { completeTable } from "../../src/completion/table.ts";
import { readSites } from "../../src/links/sites/read.ts";
import { readText } from "../../src/node/files.ts";
import { loadScenario } from "../../src/node/scenario.ts";
import { assertRefused } from "../support/assert.ts";

const folder = mkdtempSync(join(tmpdir(), "rachlab-"));
test.after(() => rmSync(folder, { recursive: true }));

test("a gzip file is measured, whatever size its last member states", async () => {
  const path = join(folder, "table.csv.gz");
  writeFileSync(path, Buffer.concat([gzipSync(Buffer.alloc(2 ** 21, 0xff)), gzipSync("a")]));
  await assertRefused(() => readText(path, 2 ** 20), /more than the 1 MB allowed/);
  writeFileSync(path, gzipSync("a".repeat(2 ** 20)));
  assert.is((await readText(path, 2 ** 20)).length, 2 ** 20);
});

test("UTF-16 is read in either byte order, whole or streamed, packed or not", async () => {
  const text = "site,x_m,y_m\r\nZürich 📡,0,0\r\n".repeat(10_000);
  const little = Buffer.from(`\uFEFF${text}`, "utf16le");
  for (const bytes of [little, Buffer.from(little).swap16(), Buffer.from(`\uFEFF${text}`)]) {
    writeFileSync(join(folder, "t.csv"), bytes);
    writeFileSync(join(folder, "t.csv.gz"), gzipSync(bytes));
    for (const name of ["t.csv", "t.csv.gz"]) assert.ok((await readText(join(folder, name))) === text);
  }
  writeFileSync(join(folder, "s.yaml"), Buffer.from("\uFEFFmodel: beam\r\nseed: 2\r\n", "utf16le"));
  assert.equal(await loadScenario(join(folder, "s.yaml")), { model: "beam", seed: 2 });
});

test("an accent in Windows-1252 stops a file only where the text is used", async () => {
  function saved(text, name = "t.csv") {
    writeFileSync(join(folder, name), Buffer.from(text, "latin1"));
    return join(folder, name);
  }
  const sites = async (text) => readSites(await readText(saved(text)));
  assert.equal(await sites("site,Straße,x_m,y_m\na,Café,1,2\n"), [{ id: "a", xM: 1, yM: 2 }]);
  await assertRefused(() => sites("site,x_m,y_m\nMüller,1,2\n"), /line 2: .*save the file as UTF-8/);
  const power = await readText(saved("room,a,b\nx,-80,-90\nBüro,-70,\n"));
  await assertRefused(() => completeTable(power), /line 3: .*save the file as UTF-8/);
  assert.equal(await loadScenario(saved("model: beam # für\n", "s.yaml")), { model: "beam" });
  const labelled = saved("model: rach\nschemes: {grün: {}}\n", "s.yaml");
  await assertRefused(() => loadScenario(labelled), /line 2: .*save the file as UTF-8/);
  await assertRefused(() => sites("PK\x03\x04\x14\x00\x06"), /not a text file/);
});

test("a table with far too many rows is refused unread, and blank rows do not count", async () => {
  await assertRefused(() => readSites(`site,x_m,y_m\n${'"\n'.repeat(200_000)}`), /more than the 100000 rows/);
  assert.is(readSites(`site,x_m,y_m\na,0,0\n${",,\n".repeat(200_000)}`).length, 1);
});

test.run();
