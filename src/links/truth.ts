import type { Labels } from "../stats/roc.ts";
import type { Frame, Links } from "./frame.ts";

/**
 * Sets a frame against the links of its devices that are truly strong. The labels go with the scores of
 * `frame.unknown`; the totals run over all links of detected devices, known ones included (eqs. 2-3).
 */
export function labelLinks({ network, reports, measured, unknown }: Frame, strong: Links): Labels {
  const sectors = network.siteX.length * network.sectorsPerSite;
  const positive = new Uint8Array(unknown.sector.length);
  const lastStrongTo = new Int32Array(sectors).fill(-1);
  let sureHits = 0;
  for (let j = 0; j < reports.devices; j++) {
    for (let k = strong.start[j], end = strong.start[j + 1]; k < end; k++) lastStrongTo[strong.sector[k]] = j;
    for (let k = measured.start[j], end = measured.start[j + 1]; k < end; k++) {
      if (lastStrongTo[measured.sector[k]] === j) sureHits++;
    }
    for (let k = unknown.start[j], end = unknown.start[j + 1]; k < end; k++) {
      positive[k] = lastStrongTo[unknown.sector[k]] === j ? 1 : 0;
    }
  }
  return {
    positive,
    positives: strong.sector.length,
    negatives: sectors * reports.devices - strong.sector.length,
    sureHits,
    sureFalseAlarms: measured.sector.length - sureHits,
  };
}
