// The enums, constants and struct layouts of `assembly/index.ts`, as the build found them.
export * from "#build/wasm/bindings.js";
