import { InputError, quote } from "../base/errors.ts";
import { type Network, type Reports, slotWords } from "./frame.ts";
import { COLLISION, type ReportRows, SILENCE } from "./report-rows.ts";

/** `order` sorted by `keys[order[n]]`, which lie in [0, bound). Equal keys keep their order. */
function sortedBy(order: Int32Array, keys: Int32Array, bound: number): Int32Array {
  const next = new Int32Array(bound + 1);
  for (let n = 0; n < order.length; n++) next[keys[n] + 1]++;
  for (let key = 0; key < bound; key++) next[key + 1] += next[key];
  const sorted = new Int32Array(order.length);
  for (let n = 0; n < order.length; n++) sorted[next[keys[order[n]]]++] = order[n];
  return sorted;
}

function describe(rows: ReportRows, n: number): string {
  if (rows.device[n] < 0) return rows.device[n] === SILENCE ? "silence" : "a collision";
  return `device ${quote([...rows.deviceIds.keys()][rows.device[n]])} at ${Number(rows.gainDb[n].toPrecision(7))} dB`;
}

/**
 * The rows of a frame as `Reports`, and the name of each device. The order of the rows is of no account.
 * A row given twice counts once; two different rows for one cell are refused.
 */
export function assembleReports(
  rows: ReportRows,
  { siteX, sectorsPerSite, slots }: Pick<Network, "siteX" | "sectorsPerSite" | "slots">,
  fileName: string,
): { reports: Reports; deviceIds: string[] } {
  const { count } = rows;
  const sectors = siteX.length * sectorsPerSite;
  const [sectorOf, inFileOrder] = [new Int32Array(count), new Int32Array(count)];
  for (let n = 0; n < count; n++) {
    sectorOf[n] = rows.site[n] * sectorsPerSite + rows.sector[n];
    inFileOrder[n] = n;
  }
  const order = sortedBy(sortedBy(inFileOrder, rows.slot, slots), sectorOf, sectors);

  const words = slotWords(slots);
  const collisions = new Uint32Array(sectors * words);
  const [sector, slot, device] = [0, 1, 2].map(() => new Int32Array(count));
  const gainDb = new Float32Array(count);
  const names = [...rows.deviceIds.keys()];
  const renumbered = new Int32Array(names.length).fill(-1);
  const deviceIds: string[] = [];
  let found = 0;
  for (let k = 0; k < count; k++) {
    const n = order[k];
    const [v, t, j] = [sectorOf[n], rows.slot[n], rows.device[n]];
    const before = k > 0 ? order[k - 1] : n;
    if (before !== n && sectorOf[before] === v && rows.slot[before] === t) {
      if (rows.device[before] === j && rows.gainDb[before] === rows.gainDb[n]) continue;
      throw new InputError(
        `${fileName}, line ${rows.line[n]}: reports ${describe(rows, n)}, but line ${rows.line[before]} ` +
          `reports ${describe(rows, before)} for the same frame, slot, site and sector`,
      );
    }
    if (j === COLLISION) collisions[v * words + (t >> 5)] |= 1 << t;
    if (j < 0) continue;
    if (renumbered[j] < 0) renumbered[j] = deviceIds.push(names[j]) - 1;
    sector[found] = v;
    slot[found] = t;
    device[found] = renumbered[j];
    gainDb[found++] = rows.gainDb[n];
  }
  const detections = {
    sector: sector.subarray(0, found),
    slot: slot.subarray(0, found),
    device: device.subarray(0, found),
    gainDb: gainDb.subarray(0, found),
  };
  return { reports: { devices: deviceIds.length, collisions, detections }, deviceIds };
}
