// Turns the text of a table into a matrix of power. Rows are streamed, so their text is never all held as cells.
import { InputError, quote } from "../../../base/errors.ts";
import { LIMITS } from "../../../base/limits.ts";
import { tooLarge } from "../../../tables/decode.ts";
import { readNumber } from "../../../tables/numbers.ts";
import { type Table, type TableRow, streamTable } from "../../../tables/read.ts";
import { Profile, doubtFromName, doubtsFromValues, matchColumns } from "./columns.ts";
import { MOST_DB, checkMeasured, checkShape } from "./limits.ts";
import { findMarker } from "./markers.ts";
import type { PowerMatrix } from "./matrix.ts";

export interface TableReading {
  /** The file's name, for messages. */
  name?: string;
  /** Patterns with `*` and `?`; one that starts with `!` excludes. By default, the columns that look like power. */
  columns?: string[];
  /** Numbers or words that mark a gap. An empty cell, NA, N/A, NaN, null and "-" always do. */
  missing?: (string | number)[];
  /** Values that look like markers but are measurements. */
  real?: number[];
}

export interface PowerTable {
  table: Table;
  matrix: PowerMatrix;
  /** For each column of the matrix, its place in the table. */
  columns: number[];
  /** The line on which each row of the matrix starts. */
  lines: number[];
  /** By reason, the names of columns that do not look like power. They are left out unless `named`. */
  doubts: Record<string, string[]>;
  named: boolean;
}

const GAP_WORDS = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"];
const PIECE_LENGTH = 2 ** 18;

export function batchesOf(text: string, name: string): ReturnType<typeof streamTable> {
  const pieces = Array.from({ length: Math.ceil(text.length / PIECE_LENGTH) }, (_, i) =>
    text.slice(i * PIECE_LENGTH, (i + 1) * PIECE_LENGTH),
  );
  return streamTable(pieces, { name });
}

function checkHeader({ name, header }: Table): void {
  const numbers = header.map((cell) => readNumber(cell, ",")).filter((value) => !Number.isNaN(value));
  // Receivers may be numbered, but not with negative numbers.
  if (!numbers.some((value) => value === "ambiguous" || value < 0)) return;
  throw new InputError(
    `${name}: needs a header row that names the columns, but starts with ${quote(header.join(" "))}`,
  );
}

/** Reads the columns that may be power, whichever of them turn out to be. */
class Scan {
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
    this.gapWords = new Set([...GAP_WORDS, ...missing.map((marker) => String(marker).trim().toLowerCase())]);
    this.gapNumbers = new Set(
      missing.map((marker) => readNumber(String(marker), ".")).filter(Number.isFinite),
    );
  }

  add(rows: TableRow[]): void {
    const { table, columns, profiles } = this;
    checkShape(this.lines.length + rows.length, columns.length, table.name);
    const block = new Float64Array(rows.length * columns.length).fill(NaN);
    rows.forEach((row, i) => {
      this.lines.push(row.line);
      for (let j = 0; j < columns.length; j++) {
        if (row.cells[columns[j]] === "") continue;
        const value = table.maybeNumber(row, columns[j]);
        if (this.gapNumbers.has(value)) continue;
        if (Number.isNaN(value)) {
          const text = table.text(row, columns[j]).toLowerCase();
          if (this.gapWords.has(text)) continue;
          profiles[j].addText(text);
        } else profiles[j].addNumber(value);
        if (!(Math.abs(value) <= MOST_DB)) this.faults[j] ??= row;
        block[i * columns.length + j] = value;
      }
    });
    this.blocks.push(block);
  }

  /** The matrix of the chosen ones among its columns, once their cells are known to be sound. */
  matrix(chosen: number[]): PowerMatrix & { values: Float64Array } {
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

function checkMarkers(
  name: string,
  { columns, values }: ReturnType<Scan["matrix"]>,
  lines: number[],
  real: number[],
): void {
  const measured = values.filter((value) => !Number.isNaN(value));
  checkMeasured(measured.length, name);
  const pile = findMarker(measured.sort(), new Set(real));
  if (!pile) return;
  const { value, count } = pile;
  throw new InputError(
    `${name}, line ${lines[Math.floor(values.indexOf(value) / columns)]}: ${value} looks like a marker for a gap; ` +
      `it is in ${count} of ${measured.length} cells. If it is one, give --missing ${value}; if it was measured, give --real ${value}.`,
  );
}

export async function readPowerTable(text: string, reading: TableReading): Promise<PowerTable> {
  const { name = "the table", columns: patterns = [], missing = [], real = [] } = reading;
  if (text.length > LIMITS.tableBytes) throw tooLarge(name, LIMITS.tableBytes);
  const batches = batchesOf(text, name);
  const { table, rows: firstRows } = (await batches.next()).value as { table: Table; rows: TableRow[] };
  checkHeader(table);

  const { columns: matched, named } = matchColumns(table, patterns);
  const doubts: PowerTable["doubts"] = {};
  const doubted = new Set<number>();
  function passes(column: number, doubt: string | undefined): boolean {
    if (doubt && doubted.size < doubted.add(column).size)
      (doubts[doubt] ??= []).push(table.header[column].trim());
    return named || !doubt;
  }
  const scan = new Scan(
    table,
    matched.filter((column) => passes(column, doubtFromName(table.header[column]))),
    missing,
  );
  scan.add(firstRows);
  for await (const { rows } of batches) scan.add(rows);
  const chosen = doubtsFromValues(scan.profiles).flatMap((doubt, j) =>
    passes(scan.columns[j], doubt) ? [j] : [],
  );
  if (chosen.length === 0) {
    const reasons = Object.entries(doubts).map(([doubt, names]) => ` (${quote(names.join(", "))}: ${doubt})`);
    throw new InputError(
      `${name}: no column of received power is left${reasons.join("")}; choose some with --columns`,
    );
  }

  const matrix = scan.matrix(chosen);
  checkMarkers(name, matrix, scan.lines, real);
  return { table, matrix, columns: chosen.map((j) => scan.columns[j]), lines: scan.lines, doubts, named };
}
