export {
  type CompletedMatrix,
  type CompletionOptions,
  type CompletionSummary,
  type PowerMatrix,
  completeMatrix,
} from "./complete/matrix.ts";
export { type TableCompletionOptions, type TableSummary, completeTable } from "./complete/table.ts";
