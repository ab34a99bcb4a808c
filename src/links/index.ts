export {
  type Classification,
  type ClassifiedFrame,
  type ClassifySummary,
  classifyLinks,
} from "./classify.ts";
export type { ClassifyOptions } from "./classify-options.ts";
export type { CustomClassifier } from "./custom.ts";
export type { TextSource } from "./files.ts";
export type { Frame, Links, Network, Reports } from "./frame.ts";
export type { Accuracy } from "./judge.ts";
export { formatLinks } from "./output.ts";
export { type Site, readSites } from "./sites.ts";
