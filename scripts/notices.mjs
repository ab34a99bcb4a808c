import { readFileSync, readdirSync, writeFileSync } from "node:fs";

/** Writes the licences of the packages that esbuild put into a bundle, which must travel with it. */
export function writeNotices(folder, { inputs }) {
  const roots = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set(roots.filter((root) => !root.startsWith("(disabled)")))]
    .toSorted()
    .map((root) => {
      const { name, license } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));
      const texts = readdirSync(root).filter((file) => /^(licen[cs]e|notice)/i.test(file));
      return [`${name} (${license})`, ...texts.map((file) => readFileSync(`${root}/${file}`, "utf8"))].join(
        "\n\n",
      );
    });
  writeFileSync(`${folder}/LICENSES.txt`, notices.join("\n\n----\n\n"));
}
