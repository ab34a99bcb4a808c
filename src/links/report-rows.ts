// Reads a file of sector reports, one frame at a time. Each row is checked here; `assemble.ts` checks them together.
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Table, type TableRow, streamTable } from "../tables/read.ts";
import { type SiteIndex, type TextSource, frameOf, piecesOf, siteOf } from "./files.ts";

export const REPORT_COLUMNS = ["frame", "slot", "site", "sector", "outcome", "device", "gain_db"];
export const SECTORS_LIMIT = 64;
const ROWS_LIMIT = 20_000_000;
export const GAIN_LIMIT_DB = 1000;

/** What stands in place of a device's number. */
export const SILENCE = -1;
export const COLLISION = -2;

/** The rows of one frame, in the order of the file. */
export class ReportRows {
  count = 0;
  /** One more than the highest slot and sector. */
  slots = 0;
  sectors = 0;
  /** Devices by name, numbered in order of appearance. */
  readonly deviceIds = new Map<string, number>();
  site: Int32Array;
  sector: Int32Array;
  slot: Int32Array;
  device: Int32Array;
  gainDb: Float32Array;
  line: Float64Array;

  constructor(
    readonly frame: number,
    room: number,
  ) {
    [this.site, this.sector, this.slot, this.device] = [0, 1, 2, 3].map(() => new Int32Array(room));
    this.gainDb = new Float32Array(room);
    this.line = new Float64Array(room);
  }

  /** The index of a new row. */
  add(): number {
    if (this.count === this.line.length) {
      const wider = new ReportRows(this.frame, 2 * this.count);
      for (const name of ["site", "sector", "slot", "device", "gainDb", "line"] as const) {
        wider[name].set(this[name]);
        Object.assign(this, { [name]: wider[name] });
      }
    }
    return this.count++;
  }
}

export interface ReportRules {
  sites: SiteIndex;
  thresholdDb: number;
  slots?: number;
  sectors?: number;
}

function readOutcome(table: Table, row: TableRow, column: number): string {
  const cell = row.cells[column];
  if (cell === "detected" || cell === "collision" || cell === "silence") return cell;
  const tidied = table.text(row, column).toLowerCase();
  if (tidied === "detected" || tidied === "collision" || tidied === "silence") return tidied;
  return table.reject(row, column, "must be detected, collision or silence");
}

/** What other programs write for an empty cell. */
const NOTHING = /^(|-|n\/?a|#n\/a|nan|null|none|\\n)$/i;

function rowReader(table: Table, rules: ReportRules): (row: TableRow, into: ReportRows) => void {
  const [, slot, site, sector, outcome, device, gain] = REPORT_COLUMNS.map((name) => table.need(name));
  const lastSlot = (rules.slots ?? LIMITS.pilotSlots) - 1;
  const lastSector = (rules.sectors ?? SECTORS_LIMIT) - 1;
  const thresholdDb = Math.fround(rules.thresholdDb);

  return (row, into) => {
    const n = into.add();
    into.line[n] = row.line;
    into.site[n] = siteOf(table, row, site, rules.sites);
    into.slots = Math.max(into.slots, 1 + (into.slot[n] = table.whole(row, slot, 0, lastSlot)));
    into.sectors = Math.max(into.sectors, 1 + (into.sector[n] = table.whole(row, sector, 0, lastSector)));
    const what = readOutcome(table, row, outcome);
    const id = table.text(row, device);
    if (what !== "detected") {
      if (id && !NOTHING.test(id)) table.reject(row, device, `must be empty where the outcome is ${what}`);
      into.device[n] = what === "silence" ? SILENCE : COLLISION;
      return;
    }
    if (!id) table.reject(row, device, "a detection must name its device");
    let number = into.deviceIds.get(id);
    if (number === undefined) into.deviceIds.set(id, (number = into.deviceIds.size));
    into.device[n] = number;
    into.gainDb[n] = table.number(row, gain, -GAIN_LIMIT_DB, GAIN_LIMIT_DB);
    if (into.gainDb[n] < thresholdDb) {
      table.reject(row, gain, `a detection cannot be below the threshold of ${rules.thresholdDb} dB`);
    }
  };
}

export async function* readReportRows(source: TextSource, rules: ReportRules): AsyncGenerator<ReportRows> {
  let current: ReportRows | undefined;
  for await (const { table, rows } of streamTable(piecesOf(source), {
    name: source.name,
    columns: REPORT_COLUMNS,
  })) {
    const read = rowReader(table, rules);
    const column = table.need("frame");
    for (const row of rows) {
      const frame = frameOf(table, row, column, current?.frame);
      if (frame !== current?.frame) {
        if (current) yield current;
        current = new ReportRows(frame, 64 + Math.ceil(1.1 * (current?.count ?? 0)));
      }
      if (current.count === ROWS_LIMIT) {
        table.fail(row, `frame ${quote(frame)} has more than the ${ROWS_LIMIT} rows allowed in one frame`);
      }
      read(row, current);
    }
  }
  if (!current) throw new InputError(`${source.name}: has a header but no reports`);
  yield current;
}
