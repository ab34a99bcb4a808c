import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** The one file of the source that declares a numeric constant, its value, and that file's text with another value. */
export function findConstant(name: string): {
  path: string;
  value: number;
  textWith: (value: number) => string;
} {
  const declaration = new RegExp(`(?<=^(?:export )?const ${name}(?:: \\w+)? = )[\\d.e-]+(?=;)`, "m");
  const files = ["src", "assembly"]
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
    )
    .filter((path) => path.endsWith(".ts"))
    .map((path) => ({ path, text: readFileSync(path, "utf8") }))
    .filter(({ text }) => declaration.test(text));
  if (files.length !== 1) throw new Error(`${name} is declared in ${files.length} files, but must be in one`);
  const [{ path, text }] = files;
  return {
    path,
    value: Number(declaration.exec(text)![0]),
    textWith: (value) => text.replace(declaration, String(value)),
  };
}
