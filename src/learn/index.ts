export { policyFromFiles } from "./policy-files.ts";
export { setTfjsWasmUrl } from "./tfjs/location.ts";
export type { BuildNetwork } from "./tfjs/models.ts";
