// Turns the text of a table or a log into a matrix of power. Rows are streamed, so their text is never all held as cells.
import { InputError, quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { SAVE_AS_UTF8, UNREADABLE, cutText, tooLarge } from "../../tables/decode.ts";
import { readNumber } from "../../tables/numbers.ts";
import { type Table, type TableRow, streamTable } from "../../tables/read.ts";
import type { TableReading } from "../options.ts";
import { findLogColumns } from "./log-columns.ts";
import { readLog } from "./log.ts";
import type { PowerTable, Source } from "./power-table.ts";
import { readWide } from "./wide.ts";

function checkHeader({ name, header }: Table): void {
  const numbers = header.map((cell) => readNumber(cell, ",")).filter((value) => !Number.isNaN(value));
  // Receivers may be numbered, but not with negative numbers.
  if (!numbers.some((value) => value === "ambiguous" || value < 0)) return;
  throw new InputError(
    `${name}: needs a header row that names the columns, but starts with ${quote(header.join(" "))}`,
  );
}

/** Every cell is copied to the filled table, where an unreadable character would be lost. */
function checkReadable(text: string, table: Table): void {
  const place = text.indexOf(UNREADABLE);
  if (place >= 0) table.fail({ line: text.slice(0, place).split(/\r\n?|\n/).length }, SAVE_AS_UTF8);
}

export async function readPowerTable(
  text: string,
  reading: TableReading,
  name = "the table",
): Promise<PowerTable> {
  if (text.length > LIMITS.tableBytes) throw tooLarge(name, LIMITS.tableBytes);
  const stream = (): ReturnType<typeof streamTable> => streamTable(cutText(text), { name });
  const { table, rows: firstRows } = (await stream().next()).value as { table: Table; rows: TableRow[] };
  checkHeader(table);
  checkReadable(text, table);
  const source: Source = {
    text,
    table,
    firstRows,
    async *batches() {
      for await (const { rows } of stream()) yield rows;
    },
  };
  const logColumns = findLogColumns(source, reading);
  return logColumns ? readLog(source, logColumns, reading) : readWide(source, reading);
}
