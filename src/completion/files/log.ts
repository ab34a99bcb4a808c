// Reads a log with one row a reception, and writes it as a table with a column for each receiver.
import { InputError, quote } from "../../base/errors.ts";
import type { Table } from "../../tables/read.ts";
import { isGap } from "../../tables/table.ts";
import { formatCsv } from "../../tables/write.ts";
import { checkShape } from "../limits.ts";
import type { TableReading } from "../options.ts";
import type { LogColumns } from "./log-columns.ts";
import { checkMarkers } from "./markers.ts";
import { type PowerTable, type Source, sortingName } from "./power-table.ts";
import { Scan } from "./scan.ts";

/** A guess at the row's columns is passed over if it leaves more rows than this for each reception. */
const MOST_ROWS_A_RECEPTION = 0.95;
/** Without a device, a row is no one message if more than this share of the receptions disagree with an earlier one. */
const MOST_DISAGREEING = 0.1;
const CELLS_A_PIECE = 2 ** 14;

/** Numbers the different texts of a column. */
class Labels {
  readonly texts: string[] = [];
  /** For each line. */
  readonly ids: number[] = [];
  private readonly idOf = new Map<string, number>();

  constructor(private readonly ignoresCase: boolean) {}

  add(text: string): void {
    const key = (this.ignoresCase ? text.toLowerCase() : text).normalize("NFKC");
    if (!this.idOf.has(key)) this.idOf.set(key, this.texts.push(text) - 1);
    this.ids.push(this.idOf.get(key)!);
  }

  textAt(line: number): string {
    return this.texts[this.ids[line]];
  }
}

/** Groups the receptions by these labels: the group of each, and the first reception of each group. */
function groupBy(receptions: number[], labels: Labels[]): { groupOf: number[]; firsts: number[] } {
  let groupOf = receptions.map(() => 0);
  let firsts: number[] = [];
  for (const { ids, texts } of labels) {
    const groups = new Map<number, number>();
    firsts = [];
    groupOf = groupOf.map((group, n) => {
      const key = group * texts.length + ids[receptions[n]];
      if (!groups.has(key)) groups.set(key, firsts.push(receptions[n]) - 1);
      return groups.get(key)!;
    });
  }
  return { groupOf, firsts };
}

async function scanLog(
  { table, batches }: Source,
  { rowChoices, receiver, power }: LogColumns,
  { missing = [] }: TableReading,
): Promise<[Scan, Map<number, Labels>]> {
  const scan = new Scan(table, [power], missing);
  // A receiver's hexadecimal address comes in either case, but a message's name may be in base 64.
  const labels = new Map([receiver, ...rowChoices.flat()].map((j) => [j, new Labels(j === receiver)]));
  for await (const rows of batches()) {
    scan.add(rows);
    for (const [column, own] of labels) for (const { cells } of rows) own.add(cells[column].trim());
  }
  return [scan, labels];
}

async function* written(
  table: Table,
  header: string[],
  rows: number,
  rowAt: (row: number) => string[],
): AsyncGenerator<string> {
  yield formatCsv([header], table.delimiter);
  const batch = Math.ceil(CELLS_A_PIECE / header.length);
  for (let first = 0; first < rows; first += batch)
    yield formatCsv(
      Array.from({ length: Math.min(batch, rows - first) }, (_, i) => rowAt(first + i)),
      table.delimiter,
    );
}

export async function readLog(
  source: Source,
  logColumns: LogColumns,
  reading: TableReading,
): Promise<PowerTable> {
  const { rowChoices, mayMixDevices, receiver, power } = logColumns;
  const { table } = source;
  const nameOf = (column: number): string => table.header[column].trim();
  const [scan, labels] = await scanLog(source, logColumns, reading);
  const powers = scan.matrix([0]);
  checkMarkers(table.name, powers, scan.lines, reading);
  const receptions = [...scan.lines.keys()].filter((n) => !Number.isNaN(powers.values[n]));

  const groupsBy = (columns: number[]): ReturnType<typeof groupBy> =>
    groupBy(
      receptions,
      columns.map((column) => labels.get(column)!),
    );
  const rowColumns = rowChoices.find(
    (columns, i) =>
      i === rowChoices.length - 1 ||
      groupsBy(columns).firsts.length <= MOST_ROWS_A_RECEPTION * receptions.length,
  )!;
  for (const column of [receiver, ...rowColumns]) {
    const own = labels.get(column)!;
    const blanks = own.texts.map(isGap);
    const blank = receptions.find((n) => blanks[own.ids[n]]);
    if (blank === undefined) continue;
    const text = own.textAt(blank);
    table.fail(
      { line: scan.lines[blank] },
      `${nameOf(column)} is ${text ? quote(text) : "empty"}, but a reception needs one`,
    );
  }
  const [byRow, byReceiver] = [groupsBy(rowColumns), groupsBy([receiver])];
  const [rows, columns] = [byRow.firsts.length, byReceiver.firsts.length];
  const named = `${rowColumns.map(nameOf).map(quote).join(" and ")} by ${quote(nameOf(receiver))}`;
  checkShape(rows, columns, `${table.name}, as a table of ${named}`);

  const names = byReceiver.firsts.map((n) => labels.get(receiver)!.textAt(n));
  const keys = names.map((name) => `${sortingName(name)} ${name}`);
  const order = [...names.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : 1));
  const columnOf = new Int32Array(columns);
  order.forEach((id, j) => (columnOf[id] = j));
  const [values, counts] = [new Float64Array(rows * columns), new Int32Array(rows * columns)];
  let [cells, disagreeing] = [0, 0];
  receptions.forEach((n, k) => {
    const cell = byRow.groupOf[k] * columns + columnOf[byReceiver.groupOf[k]];
    disagreeing += Number(Math.abs(values[cell] - counts[cell] * powers.values[n]) > 1e-6);
    values[cell] += powers.values[n];
    cells += Number(counts[cell]++ === 0);
  });
  counts.forEach((count, cell) => (values[cell] /= count));
  if (mayMixDevices && disagreeing > MOST_DISAGREEING * receptions.length) {
    throw new InputError(
      `${table.name}: ${quote(nameOf(rowColumns[0]))} does not seem to tell messages apart: ${disagreeing} receptions repeat its value and a receiver, with another power. Give --row for the device's column and for this one; or for this one alone, to average them.`,
    );
  }
  if (cells === rows) {
    throw new InputError(
      `${table.name}: as a table of ${named}, no row has two receivers, so none says anything of another. Name the columns with --row and --receiver.`,
    );
  }

  const notes: string[] = [];
  if (cells < receptions.length)
    notes.push(
      `${receptions.length - cells} receptions repeat a row and receiver; each such cell holds their mean in dB.`,
    );
  if (receptions.length < scan.lines.length)
    notes.push(`Left out: ${scan.lines.length - receptions.length} lines with no power.`);
  const decimalMark = table.decimalMark ?? ".";
  const measuredText = (cell: number): string =>
    String(counts[cell] > 1 ? Math.round(100 * values[cell]) / 100 : values[cell]).replace(".", decimalMark);
  const otherColumns = rowColumns.map(nameOf);
  return {
    matrix: { rows, columns, values },
    lines: byRow.firsts.map((n) => scan.lines[n]),
    receivers: order.map((id, place) => ({ name: names[id], place })),
    otherColumns,
    log: {
      row: otherColumns,
      receiver: nameOf(receiver),
      power: nameOf(power),
      receptions: receptions.length,
    },
    notes,
    decimalMark,
    write: (textOf) =>
      written(table, [...otherColumns, ...order.map((id) => names[id])], rows, (row) => [
        ...rowColumns.map((column) => labels.get(column)!.textAt(byRow.firsts[row])),
        ...order.map((_, j) => textOf(row * columns + j) ?? measuredText(row * columns + j)),
      ]),
  };
}
