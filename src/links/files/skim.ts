// The fast way through a reports file. It takes only rows that are plainly right, and leaves all others to
// `read-reports.ts`, which alone decides what else is allowed and words the errors.
import type { Table } from "../../tables/read.ts";
import { sharedEngine } from "../../wasm/call.ts";
import {
  COLLISION,
  GAIN_LIMIT_DB,
  REPORT_COLUMNS,
  ROWS_LIMIT,
  type ReportRows,
  type ReportRules,
  SILENCE,
  rowsOfFrame,
} from "./report-rows.ts";

const DETECTED = 0;
const UNCLEAR = -3;
const UNSEEN = -4;
const OUTCOMES = new Map([
  ["detected", DETECTED],
  ["collision", COLLISION],
  ["silence", SILENCE],
]);

/** What the names in a piece of text stand for in one column. Each is looked up once. */
class Meanings {
  private readonly known: Int32Array;

  constructor(
    private readonly text: string,
    private readonly names: Int32Array,
    private readonly lookUp: (name: string) => number | undefined,
  ) {
    this.known = new Int32Array(names[0] + 1).fill(UNSEEN);
  }

  of(name: number): number {
    if (this.known[name] !== UNSEEN) return this.known[name];
    const start = this.names[2 * name];
    return (this.known[name] =
      this.lookUp(this.text.slice(start, start + this.names[2 * name + 1]).trim()) ?? UNCLEAR);
  }
}

/** Rows as `splitCells` gives them. */
interface Split {
  text: string;
  count: number;
  /** Entries a row, and the place of each of `REPORT_COLUMNS` among them. */
  width: number;
  columns: number[];
  cells: Float64Array;
  names: Int32Array;
}

/** Adds rows `from` on to `rows`, while they are of its frame and plainly right. Returns the first that is not. */
function takeFrame(rows: ReportRows, split: Split, from: number, line: number, rules: ReportRules): number {
  const [frameAt, slotAt, siteAt, sectorAt, outcomeAt, deviceAt, gainAt] = split.columns;
  const { text, count, cells, names, width } = split;
  const sites = new Meanings(text, names, (name) => rules.sites.get(name));
  const outcomes = new Meanings(text, names, (name) => OUTCOMES.get(name.toLowerCase()));
  const devices = new Meanings(text, names, (name) => (name ? rows.deviceNamed(name) : undefined));
  const leastGainDb = Math.fround(rules.thresholdDb);
  let n = from;
  for (
    let at = n * width;
    n < count && cells[at + frameAt] === rows.frame && rows.count < ROWS_LIMIT;
    n++, at += width
  ) {
    const slot = cells[at + slotAt] | 0;
    const sector = cells[at + sectorAt] | 0;
    if (slot !== cells[at + slotAt] || slot < 0 || slot >= rules.slots) break;
    if (sector !== cells[at + sectorAt] || sector < 0 || sector >= rules.sectors) break;
    const site = sites.of(cells[at + siteAt] | 0);
    let device = outcomes.of(cells[at + outcomeAt] | 0);
    let gainDb = 0;
    if (device === DETECTED) {
      gainDb = cells[at + gainAt];
      if (!(Math.fround(gainDb) >= leastGainDb && Math.abs(gainDb) <= GAIN_LIMIT_DB)) break;
      device = devices.of(cells[at + deviceAt] | 0);
    } else if (names[2 * (cells[at + deviceAt] | 0) + 1] > 0) break;
    if (site === UNCLEAR || device === UNCLEAR) break;
    rows.add(line + n, site, sector, slot, device, gainDb);
  }
  return n;
}

/** The whole rows of `text`, in the memory of the shared engine. */
function splitRows(text: string, table: Table): Split {
  const engine = sharedEngine();
  const { wasm } = engine;
  const columns = table.header.length;
  const isName = new Uint8Array(columns);
  for (const name of ["site", "outcome", "device"]) isName[table.need(name)] = 1;
  const mostRows = Math.floor(text.length / columns) + 1;
  const [cells, names, bytes] = [8 * mostRows * (columns + 1), 8 + 24 * mostRows, text.length].map((size) =>
    wasm.reserve(size),
  );
  // Places in the text and in the bytes must agree, so a quotation mark stops the split at anything but ASCII.
  new TextEncoder().encodeInto(text.replace(/[^\0-\x7f]/g, '"'), engine.view(Uint8Array, bytes, text.length));
  const [delimiter, point] = [table.delimiter, table.decimalMark ?? "."].map((letter) =>
    letter.charCodeAt(0),
  );
  const count = wasm.splitCells(
    cells,
    names,
    bytes,
    text.length,
    engine.upload(isName),
    columns,
    delimiter,
    point,
  );
  return {
    text,
    count,
    width: columns + 1,
    columns: REPORT_COLUMNS.map((name) => table.need(name)),
    cells: engine.view(Float64Array, cells, count * (columns + 1)),
    names: engine.view(Int32Array, names, 2 + 6 * mostRows),
  };
}

/** Adds the plain rows at the start of `text` to `frames`, and says how many there were and where they end. */
export function skimReports(
  table: Table,
  text: string,
  line: number,
  rules: ReportRules,
  frames: ReportRows[],
): { end: number; rows: number } {
  const engine = sharedEngine();
  try {
    const split = splitRows(text.slice(0, text.lastIndexOf("\n") + 1), table);
    const { count, cells, width, columns } = split;
    let taken = 0;
    for (let before = -1; taken > before && taken < count;) {
      const frame = cells[taken * width + columns[0]];
      if (!Number.isInteger(frame) || frame < (frames.at(-1)?.frame ?? 0)) break;
      before = taken;
      taken = takeFrame(rowsOfFrame(frames, frame), split, taken, line, rules);
    }
    return { end: taken > 0 ? cells[taken * width - 1] : 0, rows: taken };
  } finally {
    engine.wasm.rewind(engine.start);
  }
}
