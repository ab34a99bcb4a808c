// Compiles a module into a folder: the binary, the same as a string for bundles, and its bindings.
import { readFileSync, writeFileSync } from "node:fs";

/** `target` is one of asconfig.json. */
export async function buildWasm(entry, target, folder) {
  // The compiler takes a second to load, which a build that is up to date need not spend.
  const asc = await import("assemblyscript/asc");
  const { bindingsOf } = await import("./bindings.mjs");
  let bindings;
  class Describe {
    afterCompile(module) {
      if (module.getFunction("~lib/rt/stub/__new"))
        throw new Error("assembly/ may not build strings, arrays or classes that are not @unmanaged");
      bindings = bindingsOf(entry, this, module);
    }
  }
  const args = [entry, "--target", target, "--outFile", `${folder}/engine.wasm`];
  const { error } = await asc.main(args, { stderr: process.stderr, transforms: [Describe] });
  if (error) throw error;

  // Hexadecimal keeps bytes aligned with characters, so it gzips a tenth smaller than base64.
  writeFileSync(`${folder}/inline.js`, `export default "${readFileSync(`${folder}/engine.wasm`, "hex")}";\n`);
  writeFileSync(`${folder}/inline.d.ts`, "declare const hex: string;\nexport default hex;\n");
  writeFileSync(`${folder}/bindings.js`, bindings.code);
  writeFileSync(`${folder}/bindings.d.ts`, bindings.types);
}
