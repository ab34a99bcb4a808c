import { InputError, quote } from "../../base/errors.ts";
import { type Network, type Reports, slotWords } from "../frame.ts";
import { COLLISION, type ReportRows, SILENCE } from "./report-rows.ts";

function countKeys(keys: Int32Array, bound: number): Int32Array {
  const counts = new Int32Array(bound + 1);
  for (let n = 0; n < keys.length; n++) counts[keys[n] + 1]++;
  return counts;
}

/** The indices of `keys`, which lie in [0, bound), in order of key. Equal keys stay as in `order`, or rise. */
function sortedBy(keys: Int32Array, bound: number, order?: Int32Array): Int32Array {
  const next = countKeys(keys, bound);
  for (let key = 0; key < bound; key++) next[key + 1] += next[key];
  const sorted = new Int32Array(keys.length);
  for (let k = 0; k < keys.length; k++) {
    const n = order ? order[k] : k;
    sorted[next[keys[n]]++] = n;
  }
  return sorted;
}

/** Each row's sector, numbered across the network. */
function sectorsOf({ count, site, sector }: ReportRows, sectorsPerSite: number): Int32Array {
  const sectors = new Int32Array(count);
  for (let n = 0; n < count; n++) sectors[n] = site[n] * sectorsPerSite + sector[n];
  return sectors;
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
  const sectorOf = sectorsOf(rows, sectorsPerSite);
  const order = sortedBy(sectorOf, sectors, sortedBy(rows.slot.subarray(0, count), slots));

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
    const v = sectorOf[n];
    const t = rows.slot[n];
    const j = rows.device[n];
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
