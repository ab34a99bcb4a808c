// Remakes the delays that beam_reference.cpp gives, for `rachlab validate` and for the tests. It takes about five minutes.
import { writeFileSync } from "node:fs";
import { format } from "prettier";
import { PAPER_LAYOUTS_DEG } from "../../src/beam/scheme.ts";
import { FIG_5, TABLE_III } from "../../src/validation/published/beam-paper.ts";
import { A1, BEAM_CASES, type BeamCase, STATIC } from "./beam-cases.ts";
import { type BeamResult, beamReference } from "./programs.ts";

const EPISODES = 48_000;
const SECTORS = [0, 1, 2, 3, 4, 5];

function play(
  { layoutsDeg, traffic, stopBacklog = 10, cell, receiver }: BeamCase,
  hotspot: number,
  episodes: number,
): BeamResult {
  const { arrivalRate = 300, hotspotRatio = 20 } = traffic;
  const share = (sector: number): number => (sector === hotspot ? hotspotRatio : 1 / 5) / (hotspotRatio + 1);
  return beamReference({
    episodes,
    seed: 1 + hotspot,
    rates: (traffic.sectorRates ?? SECTORS.map((sector) => arrivalRate * share(sector))).join(),
    edges: layoutsDeg.join(";"),
    stop: stopBacklog,
    preambles: cell?.preambles ?? 48,
    radius: cell?.radiusKm ?? 10,
    sigma: cell?.shadowingDb ?? 8,
    noise: receiver?.noiseDbm ?? -110,
    sinr: receiver?.sinrDb ?? 0,
    anybeam: Number(receiver?.anyBeam ?? false),
    sic: Number(receiver?.cancellation ?? false),
    arraygain: Number(cell?.arrayGain ?? false),
    back: cell?.frontToBackDb ?? 0,
  });
}

/** The mean delay in slots, and its standard error. A random hot sector is each of the six equally often. */
function delayOf(beamCase: BeamCase): { mean: number; error: number } {
  const { hotspot = 0 } = beamCase.traffic;
  const hotspots = hotspot === "random" ? SECTORS : [hotspot];
  const runs = hotspots.map((sector) => play(beamCase, sector, EPISODES / hotspots.length));
  const mean = runs.reduce((sum, { meanDelay }) => sum + meanDelay, 0) / runs.length;
  const error = Math.hypot(...runs.map(({ standardError }) => standardError)) / runs.length;
  return { mean: Number(mean.toFixed(4)), error: Number(error.toFixed(4)) };
}

async function save(path: string, numbers: object): Promise<void> {
  writeFileSync(path, await format(JSON.stringify(numbers), { parser: "json", printWidth: 110 }));
  console.log(`Wrote ${path}`);
}

const { delayCdf } = play({ layoutsDeg: [A1], traffic: {} }, 0, EPISODES);
await save("src/validation/beam-reference.json", {
  tableIII: TABLE_III.map(({ arrivalRate, hotspotRatio }) => {
    const traffic = { arrivalRate, hotspotRatio };
    const [equal, random, a1] = [[STATIC], PAPER_LAYOUTS_DEG, [A1]].map((layoutsDeg) =>
      delayOf({ layoutsDeg, traffic }),
    );
    return { traffic, static: equal, random, a1 };
  }),
  // The paper counts the slots used, which is the delay plus one.
  fig5: FIG_5.map(({ slots }) => ({ slots, share: delayCdf[slots - 1] })),
});
await save(
  "test/reference/beam-delays.json",
  Object.fromEntries(Object.entries(BEAM_CASES).map(([name, beamCase]) => [name, delayOf(beamCase)])),
);
