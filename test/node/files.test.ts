import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readSites } from "../../src/links/sites.ts";
import { readText } from "../../src/node/files.ts";
import { assertRefused } from "../support/assert.ts";

const folder = mkdtempSync(join(tmpdir(), "rachlab-"));
test.after(() => rmSync(folder, { recursive: true }));

test("a gzip file is measured before any of it is decoded, whatever size its last member states", async () => {
  const path = join(folder, "table.csv.gz");
  // These bytes are not UTF-8, so decoding them would give another error.
  writeFileSync(path, Buffer.concat([gzipSync(Buffer.alloc(2 ** 21, 0xff)), gzipSync("a")]));
  await assertRefused(() => readText(path, 2 ** 20), /more than the 1 MB allowed/);
  writeFileSync(path, gzipSync("a".repeat(2 ** 20)));
  assert.is((await readText(path, 2 ** 20)).length, 2 ** 20);
});

test("a table with far too many rows is refused unread, and blank rows do not count", async () => {
  await assertRefused(() => readSites(`site,x_m,y_m\n${'"\n'.repeat(200_000)}`), /more than the 100000 rows/);
  assert.is(readSites(`site,x_m,y_m\na,0,0\n${",,\n".repeat(200_000)}`).length, 1);
});

test.run();
