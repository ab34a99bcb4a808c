// `npm run fit -- NAME`: varies each fitted constant in turn, and prints how its experiment comes out.
// It works in a copy of the project, and changes nothing here.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Argument, Command } from "commander";
import { formatColumns } from "../../src/report/terminal.ts";
import { findConstant } from "./constants.ts";
import { FITS, type Fit } from "./fits.ts";

const descriptions = Object.entries(FITS).map(
  ([name, { description }]) => `  ${name.padEnd(10)} ${description}`,
);
const { args: names } = new Command("npm run fit --")
  .addArgument(new Argument("<names...>", "the experiments to run").choices(Object.keys(FITS)))
  .addHelpText(
    "after",
    `\n${descriptions.join("\n")}\n\nFor the module's polynomials, run scripts/fit/polynomials.py.`,
  )
  .showHelpAfterError()
  .parse();

const copy = mkdtempSync(join(tmpdir(), "rachlab-fit-"));
process.on("exit", () => rmSync(copy, { recursive: true }));
for (const name of [
  "assembly",
  "src",
  "scripts",
  "build",
  "asconfig.json",
  "tsconfig.json",
  "package.json",
  "package-lock.json",
])
  cpSync(name, join(copy, name), { recursive: true });
symlinkSync(resolve("node_modules"), join(copy, "node_modules"), "junction");

const node = (...args: string[]): string =>
  execFileSync(process.execPath, args, { cwd: copy, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });

function play(fit: Fit, ...options: string[]): Record<string, number> {
  node("scripts/build.mjs", "wasm", "cli");
  writeFileSync(join(copy, "fit.json"), JSON.stringify(fit.scenario));
  return fit.judge(JSON.parse(node("build/cli/rachlab.js", "run", "fit.json", "--json", ...options)).rows);
}

/** A star marks the lowest of each figure. */
function print(name: string, values: number[], results: Record<string, number>[]): void {
  const figures = Object.keys(results[0]);
  const lowest = figures.map((figure) =>
    Math.min(...results.map((result) => result[figure]).filter(Number.isFinite)),
  );
  const body = results.map((result, i) => [
    String(values[i]),
    ...figures.map(
      (figure, j) => `${result[figure].toPrecision(4)}${result[figure] === lowest[j] ? " *" : ""}`,
    ),
  ]);
  console.log(`${formatColumns([name, ...figures], body)}\n`);
}

for (const fit of names.map((name) => FITS[name])) {
  console.log(`${fit.description}\n`);
  for (const [path, values] of Object.entries(fit.keys ?? {}))
    print(
      path,
      values,
      values.map((value) => play(fit, "--set", `${path}=${value}`)),
    );
  for (const [name, values] of Object.entries(fit.constants ?? {})) {
    const { path, value: now, textWith } = findConstant(name);
    const results = values.map((value) => {
      writeFileSync(join(copy, path), textWith(value));
      return play(fit);
    });
    writeFileSync(join(copy, path), readFileSync(path));
    print(`${name}, now ${now}`, values, results);
  }
}
