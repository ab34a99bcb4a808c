// A link classifier of your own: an unknown link is likelier the nearer its site is to the site that heard
// the device best. Use it in a scenario as { type: custom, module: ./nearest-site.mjs, threshold: -45 }.

/** @type {import("rachlab").CustomClassifier} */
export default function nearestSite({ network, reports, measured, unknown }) {
  const { siteX, siteY, sectorsPerSite } = network;
  const siteOf = (sector) => Math.floor(sector / sectorsPerSite);
  const scores = new Float32Array(unknown.sector.length);
  for (let device = 0; device < reports.devices; device++) {
    let best = measured.start[device];
    for (let k = best; k < measured.start[device + 1]; k++) {
      if (measured.gainDb[k] > measured.gainDb[best]) best = k;
    }
    const home = siteOf(measured.sector[best]);
    for (let k = unknown.start[device]; k < unknown.start[device + 1]; k++) {
      const site = siteOf(unknown.sector[k]);
      scores[k] = -Math.hypot(siteX[site] - siteX[home], siteY[site] - siteY[home]);
    }
  }
  return scores;
}
