// The channel as the paper writes it: every path of every link, in double precision, with no table and no pruning.
import { createChannel } from "../../src/cran/channel.ts";
import { scaled } from "../../src/cran/scale.ts";
import { scenarioSchema } from "../../src/cran/scenario.ts";
import { Engine } from "../../src/wasm/engine.ts";

export const scenarioWith = (keys = {}) => scaled(scenarioSchema.parse({ model: "cran", ...keys }));
export const linear = (db) => 10 ** (db / 10);

/** Eq. 16: the steering vector of eq. 14, projected on each DFT column. */
export function exactSectorGains(cosine, { antennas, sectors, spacing = 0.5 }) {
  return Array.from({ length: sectors }, (_, s) => {
    let gain = 0;
    for (let k = Math.floor((s * antennas) / sectors); k < Math.floor(((s + 1) * antennas) / sectors); k++) {
      let [re, im] = [0, 0];
      for (let m = 0; m < antennas; m++) {
        const phase = 2 * Math.PI * m * (k / antennas - spacing * cosine);
        re += Math.cos(phase);
        im += Math.sin(phase);
      }
      gain += (re * re + im * im) / antennas;
    }
    return gain;
  });
}

/** A function from a position to its gains by sector, before shadowing. */
export function denseChannel({ network, channel }, { sites, scatterers, blockers }) {
  const g = (distance) => (1 + distance / channel.breakpointM) ** -channel.exponent;
  const seen = ({ xM, yM, azimuthDeg }, x, y) => {
    const fromBroadside = Math.atan2(x - xM, y - yM) - (azimuthDeg * Math.PI) / 180;
    const gains = exactSectorGains(Math.sin(fromBroadside), { ...network, spacing: network.antennaSpacing });
    return { loss: g(Math.hypot(x - xM, y - yM)), gains };
  };
  const legs = sites.map((site) => Array.from(scatterers.x, (x, z) => seen(site, x, scatterers.y[z])));
  const blocked = ({ xM, yM }, x, y) =>
    blockers.x.some((centreX, k) => {
      const [cx, cy, px, py] = [centreX - xM, blockers.y[k] - yM, x - xM, y - yM];
      const t = Math.min(1, Math.max(0, (cx * px + cy * py) / (px * px + py * py)));
      return Math.hypot(t * px - cx, t * py - cy) < channel.blockerRadiusM;
    });

  return (x, y) => {
    const toScatterer = scatterers.x.map(
      (zx, z) => channel.scattering * g(Math.hypot(x - zx, y - scatterers.y[z])),
    );
    return sites.flatMap((site, b) => {
      const paths = legs[b]
        .map(({ loss, gains }, z) => ({ loss: loss * toScatterer[z], gains }))
        .filter(({ loss }) => loss >= linear(channel.pathFloorDb));
      if (!blocked(site, x, y)) paths.push(seen(site, x, y));
      return Array.from({ length: network.sectors }, (_, s) =>
        paths.reduce((sum, { loss, gains }) => sum + loss * gains[s], 0),
      );
    });
  };
}

/** The product's gains, [device][sector], with zero for a link that it leaves out. */
export function fastGains(scenario, world, floorDb, x, y, key = Array.from(x, (_, j) => j)) {
  const engine = new Engine();
  const devices = { x: Float64Array.from(x), y: Float64Array.from(y), key: Int32Array.from(key) };
  const links = createChannel(engine, scenario, world, floorDb)(devices);
  const start = engine.view(Int32Array, links.start, x.length + 1);
  const sector = engine.view(Int32Array, links.sector, links.count);
  const gain = engine.view(Float32Array, links.gain, links.count);
  return Array.from(x, (_, j) => {
    const gains = new Float64Array(world.sites.length * scenario.network.sectors);
    for (let k = start[j]; k < start[j + 1]; k++) gains[sector[k]] += gain[k];
    return gains;
  });
}
