import Papa from "papaparse";

export type CsvValue = string | number | boolean | null | undefined;

/** Text that a spreadsheet would run as a formula. A plain negative number is not. */
const FORMULA = /^(?![+-][\d.,]+(e[+-]?\d+)?$)[=+\-@\t\r]/i;

/** Rows as CSV lines, each ended. Text that would be a formula gets a leading apostrophe, so that it stays text. */
export function formatCsv(rows: CsvValue[][], delimiter = ","): string {
  return rows.length === 0
    ? ""
    : `${Papa.unparse(rows, { delimiter, newline: "\n", escapeFormulae: FORMULA })}\n`;
}
