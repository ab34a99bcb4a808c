export { InputError } from "./base/errors.ts";
export * from "./beam/index.ts";
export * from "./cran/index.ts";
export * from "./rach/index.ts";
export * from "./learn/index.ts";
export * from "./links/index.ts";
export * from "./links/factor/index.ts";
