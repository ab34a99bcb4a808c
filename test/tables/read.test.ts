import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readTable, streamTable } from "../../src/tables/read.ts";
import { formatCsv } from "../../src/tables/write.ts";
import { assertRefused } from "../support/assert.ts";

const options = { name: "t.csv", columns: ["site", "x_m"] };

function values(text, given = options) {
  const { table, rows } = readTable(text, given);
  return rows.map((row) => [table.text(row, table.need("site")), table.number(row, table.need("x_m"))]);
}

const forms = {
  clean: "site,x_m\na,1.5\nb,-1234.25\n",
  "semicolons and decimal commas": "site;x_m\r\na;1,5\r\nb;-1234,25\r\n",
  "tabs, a byte-order mark and old line ends": "\uFEFFSITE\tX (m)\ra\t1.5\rb\t\u22121234.25",
  "a title and empty rows": "Survey of sites, 2026\n\n,\nsite,x_m\n\na,1.5\n,\nb,-1234.25\n\n",
  "a padded title": "Survey;;\nsite;x_m;note\na;1,5;\nb;-1.234,25;\n",
  "thousands separators": 'site,x_m\na, 1.5 \nb,"-1,234.25"\n',
  "a code fence": "```csv\nsite,x_m\na,1.5\nb,-1234.25\n```\n",
  "joined files": "site,x_m\na,1.5\nsite,x_m\nb,-1234.25,\n",
};
for (const [form, text] of Object.entries(forms)) {
  test(`reads ${form}`, () => {
    const expected = [
      ["a", 1.5],
      ["b", -1234.25],
    ];
    assert.equal(values(text), expected);
    if (!form.includes("a title")) assert.equal(values(text, { name: "t.csv" }), expected);
  });
}

test("a header is found by width below a title that holds the separator", () => {
  const { table } = readTable("Survey, 2026\n\nid,a,b\n1,2,3\n4,,6\n", { name: "t.csv" });
  assert.equal(table.header, ["id", "a", "b"]);
});

test("1,234 follows the rest of the file, and is refused where nothing settles it", async () => {
  assert.is(values("site\tx_m\na\t1,234\nb\t0,5")[0][1], 1.234);
  assert.is(values("site\tx_m\na\t1,234\nb\t0.5")[0][1], 1234);
  await assertRefused(() => values("site\tx_m\na\t1,234"), /line 2: x_m is "1,234", but could be/);
  await assertRefused(() => values("site;x_m\na;1.234\nb;0,5"), /line 2: x_m is "1.234"/);
});

test("a number has one kind of thousands separator", () => {
  assert.is(values("site;x_m\na;1 254,381")[0][1], 1254.381);
  assert.is(values("site;x_m\na;1'254.381")[0][1], 1254.381);
});

test("faults name their line, counting line breaks inside quotes", async () => {
  await assertRefused(
    () => values('site,x_m\n"a\nb",1\nc,0x10'),
    /line 4: x_m is "0x10", but must be a number/,
  );
  await assertRefused(() => values("site,x_m\na,1,5"), /line 2: has 3 cells/);
  await assertRefused(() => values("site,x_m\na"), /line 2: x_m is empty/);
  await assertRefused(() => values('site,x_m\na,1\n"b,2\nc,3'), /line 3: a quotation mark/);
  await assertRefused(() => values("site,x_m,X_M\na,1,2"), /two columns/);
  await assertRefused(() => values("a,b\n1,2"), /needs a column named site, but has "a", "b"/);
  await assertRefused(() => values("a,1\nb,2"), /no header row/);
  await assertRefused(() => values(" \n"), /empty/);
});

test("a lone column needs no header", () => {
  const { table, rows } = readTable("1.5\n2\n", {
    name: "t.csv",
    columns: ["time"],
    headerFor: () => ["time"],
  });
  assert.equal(
    rows.map((row) => table.number(row, table.need("time"))),
    [1.5, 2],
  );
});

test("streaming gives the same rows wherever the text is cut", async () => {
  const tail = 'a,"1\r\n2"\r\n\r\n"b ""x""",3\r\nc,4';
  const text = `site,x_m\r\n${`${"f".repeat(1100)},0\r\n`.repeat(1000)}${tail}`;
  const expected = readTable(text, options).rows.slice(-3);
  for (let cut = text.length - tail.length; cut <= text.length; cut++) {
    const rows = [];
    for await (const batch of streamTable([text.slice(0, cut), text.slice(cut)], options))
      rows.push(...batch.rows);
    assert.equal(rows.slice(-3), expected, `cut at ${cut}`);
  }
});

test("written text and numbers read back, and formulas stay text", () => {
  const label = fc.stringMatching(/^[a-z][a-z ,;"<>\n]{0,8}[a-z]$/);
  const row = fc.tuple(
    label,
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0),
  );
  const property = fc.property(fc.array(row, { minLength: 1 }), (rows) => {
    assert.equal(values(formatCsv([["site", "x_m"], ...rows])), rows);
  });
  fc.assert(property, { seed: 1 });
  assert.is(formatCsv([["=1+1", "-3.5", -2, "-A1", "@x"]]), `"'=1+1",-3.5,-2,"'-A1","'@x"\n`);
});

test.run();
