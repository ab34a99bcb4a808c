import { readNumber } from "../../tables/numbers.ts";
import type { Table, TableRow } from "../../tables/read.ts";
import { isGap, isTotal } from "../../tables/table.ts";
import { Profile } from "./columns.ts";
import { MOST_DB } from "../limits.ts";
import type { PowerMatrix } from "../cells.ts";

export type ScannedMatrix = PowerMatrix & { values: Float64Array };

/** Reads the columns that may be power, whichever of them turn out to be. */
export class Scan {
  readonly profiles: Profile[];
  readonly lines: number[] = [];
  private readonly blocks: Float64Array[] = [];
  /** For each column, the first row whose cell is neither a gap nor a number in range. */
  private readonly faults: (TableRow | undefined)[] = [];
  private readonly gapWords: Set<string>;
  private readonly gapNumbers: Set<number | "ambiguous">;

  constructor(
    readonly table: Table,
    readonly columns: number[],
    missing: (string | number)[],
  ) {
    this.profiles = columns.map(() => new Profile());
    this.gapWords = new Set(missing.map((marker) => String(marker).trim().toLowerCase()));
    this.gapNumbers = new Set(
      missing.map((marker) => readNumber(String(marker), ".")).filter(Number.isFinite),
    );
  }

  add(rows: TableRow[]): void {
    const { table, columns, profiles } = this;
    const block = new Float64Array(rows.length * columns.length).fill(NaN);
    rows.forEach((row, i) => {
      if (isTotal(row.cells[0])) table.fail(row, "is a total, not a measurement; remove it");
      this.lines.push(row.line);
      for (let j = 0; j < columns.length; j++) {
        if (row.cells[columns[j]] === "") continue;
        const value = table.maybeNumber(row, columns[j]);
        if (this.gapNumbers.has(value)) continue;
        if (Number.isNaN(value)) {
          const text = table.text(row, columns[j]).toLowerCase();
          if (isGap(text) || this.gapWords.has(text)) continue;
          profiles[j].addText(text);
        } else profiles[j].addNumber(value);
        if (!(Math.abs(value) <= MOST_DB)) this.faults[j] ??= row;
        block[i * columns.length + j] = value;
      }
    });
    this.blocks.push(block);
  }

  /** The matrix of the chosen ones among its columns, once their cells are known to be sound. */
  matrix(chosen: number[]): ScannedMatrix {
    for (const j of chosen) {
      const problem = `must be a number from -${MOST_DB} to ${MOST_DB} or a gap; name a marker with --missing, or leave the column out with --columns`;
      if (this.faults[j]) this.table.reject(this.faults[j], this.columns[j], problem);
    }
    const values = new Float64Array(this.lines.length * chosen.length);
    let cell = 0;
    for (const block of this.blocks.splice(0)) {
      for (let row = 0; row < block.length; row += this.columns.length) {
        for (const j of chosen) values[cell++] = block[row + j];
      }
    }
    return { rows: this.lines.length, columns: chosen.length, values };
  }
}
