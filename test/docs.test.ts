// Runs the examples of the manual. The blocks of a page run in order in one folder. A block whose first line is
// a comment with a file name is saved under that name, and `<!-- not run: reason -->` above a block skips it.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { referenceFiles } from "../scripts/reference.ts";

const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const root = mkdtempSync(join(tmpdir(), "rachlab-docs-"));
mkdirSync(join(root, "node_modules"));
symlinkSync(resolve("."), join(root, "node_modules/rachlab"));
symlinkSync(resolve("node_modules/@tensorflow"), join(root, "node_modules/@tensorflow"));
writeFileSync(
  join(root, "rachlab"),
  `#!/bin/sh\nexec node "$(dirname "$0")/node_modules/rachlab/build/cli/rachlab.js" "$@"\n`,
  { mode: 0o755 },
);
const env = { ...process.env, PATH: [root, dirname(process.execPath), process.env.PATH].join(delimiter) };
test.after(() => rmSync(root, { recursive: true }));

function runBlock(cwd, language, code) {
  const exec = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: "pipe" });
  const name = /^(?:#|\/\/) ([\w.-]+\.\w+)\n/.exec(code)?.[1];
  if (name) writeFileSync(join(cwd, name), code);
  if (language === "sh") exec("sh", "-ec", code);
  if (language === "js" && !name) {
    writeFileSync(join(cwd, "example.mjs"), code);
    exec("node", "example.mjs");
  }
  if (language === "yaml" && !name && /^model:/m.test(code)) {
    writeFileSync(join(cwd, "example.yaml"), code);
    exec("rachlab", "run", "example.yaml");
  }
}

for (const page of pages) {
  const text = readFileSync(page, "utf8");
  const blocks = [...text.matchAll(/(<!-- not run: .+ -->\s+)?^```(\w*)\n([^]*?)^```$/gm)].filter(
    ([, skipped]) => !skipped,
  );
  test(`${page}: its links lead somewhere and its examples run`, () => {
    const links = [...text.matchAll(/\]\((?!https?:)([^)#\s]+)/g)].map(([, link]) =>
      join(dirname(page), link),
    );
    assert.equal(
      links.filter((link) => !existsSync(link)),
      [],
    );
    const cwd = mkdtempSync(join(root, "page-"));
    cpSync("examples", join(cwd, "examples"), { recursive: true });
    for (const [, , language, code] of blocks) runBlock(cwd, language, code);
  });
}

test("the reference, the JSON Schema and the limits are up to date; `npm run reference` rewrites them", async () => {
  for (const [path, text] of Object.entries(await referenceFiles()))
    assert.ok(readFileSync(path, "utf8") === text, path);
});

test.run();
