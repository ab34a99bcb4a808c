// Sites that sent no report. Silent cells need no row, so a site without one may only have heard nothing; but to take
// an absent site for a silent one would prove all its links weak.
import type { ReportRows } from "./files/report-rows.ts";

/** This many rows come from about five devices, so a working site that is due them is very seldom without any. */
const SURE_ROWS = 50;

/**
 * The sites without a row in this frame that have never had one, or that are due many by their share of the rows when
 * they last reported. `shares` has that share for each site, or 0, and is brought up to date.
 */
export function findAbsentSites({ site, count }: ReportRows, shares: Float32Array): number[] {
  const rows = new Int32Array(shares.length);
  for (let n = 0; n < count; n++) rows[site[n]]++;
  const absent: number[] = [];
  for (let b = 0; b < shares.length; b++) {
    if (rows[b] > 0) shares[b] = rows[b] / count;
    else if (shares[b] === 0 || shares[b] * count >= SURE_ROWS) absent.push(b);
  }
  return absent;
}
