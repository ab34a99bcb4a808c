export {
  type CompletedMatrix,
  type CompletionOptions,
  type CompletionSummary,
  type PowerMatrix,
  completeMatrix,
} from "./matrix.ts";
export { type TableCompletionOptions, type TableSummary, completeTable } from "./table.ts";
