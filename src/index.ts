export { InputError } from "./base/errors.ts";
export * from "./beam/index.ts";
export * from "./cran/index.ts";
export * from "./rach/index.ts";
export * from "./learn/index.ts";
export * from "./links/index.ts";
export * from "./completion/index.ts";
export { presets } from "./presets/index.ts";
export { type Policy, type Result, type RunOptions, type TrainingStep, run } from "./study/run.ts";
export type { Progress } from "./study/work/progress.ts";
export type { Curve, Row } from "./model/model.ts";
export type { Estimate } from "./stats/moments.ts";
export {
  type CapacityOptions,
  type CapacityResult,
  type CapacityRow,
  capacity,
} from "./capacity/capacity.ts";
export { type TuneOptions, type TuneResult, type TuneRow, tune } from "./capacity/tune/tune.ts";
