export type { PowerMatrix } from "./cells.ts";
export { type CompletedMatrix, type CompletionSummary, completeMatrix } from "./matrix.ts";
export type { CompletionOptions, TableCompletionOptions } from "./options.ts";
export type { TableSummary } from "./summary.ts";
export { completeTable } from "./table.ts";
