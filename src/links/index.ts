export { type Classification, type ClassifiedFrame, classifyLinks } from "./classify.ts";
export type { ClassifyOptions } from "./classify-options.ts";
export type { CustomClassifier } from "./classifiers/custom.ts";
export type { TextSource } from "./files/columns.ts";
export type { Frame, Links, Network, Reports } from "./frame.ts";
export type { Accuracy } from "./judge.ts";
export { formatLinks } from "./files/output.ts";
export { type Site, readSites } from "./sites/read.ts";
export type { ClassifySummary } from "./summary.ts";
