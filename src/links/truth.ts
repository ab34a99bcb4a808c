import type { Labels } from "../stats/roc.ts";
import type { Frame, Links } from "./frame.ts";

/** For each of `links`, 1 if it is among `others`, else 0. */
export function markShared(links: Links, others: Links): Uint8Array {
  const shared = new Uint8Array(links.sector.length);
  for (let j = 0; j + 1 < links.start.length; j++) {
    const end = others.start[j + 1];
    for (let k = links.start[j], other = others.start[j]; k < links.start[j + 1]; k++) {
      while (other < end && others.sector[other] < links.sector[k]) other++;
      shared[k] = Number(other < end && others.sector[other] === links.sector[k]);
    }
  }
  return shared;
}

/**
 * Sets a frame against the links of its devices that are truly strong. The labels go with the scores of
 * `frame.unknown`; the totals run over all links of detected devices, known ones included (eqs. 2-3).
 */
export function labelLinks({ network, reports, measured, unknown }: Frame, strong: Links): Labels {
  const confirmed = markShared(measured, strong);
  let sureHits = 0;
  for (let k = 0; k < confirmed.length; k++) sureHits += confirmed[k];
  return {
    positive: markShared(unknown, strong),
    positives: strong.sector.length,
    negatives: network.siteX.length * network.sectorsPerSite * reports.devices - strong.sector.length,
    sureHits,
    sureFalseAlarms: confirmed.length - sureHits,
  };
}
