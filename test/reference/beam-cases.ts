// The settings at which the beam model is held against beam_reference.cpp, as parts of a scenario.

export interface BeamCase {
  /** With several layouts, one is drawn in each slot. */
  layoutsDeg: number[][];
  traffic: {
    arrivalRate?: number;
    hotspotRatio?: number;
    hotspot?: number | "random";
    sectorRates?: number[];
  };
  stopBacklog?: number;
  cell?: {
    preambles?: number;
    radiusKm?: number;
    shadowingDb?: number;
    arrayGain?: boolean;
    frontToBackDb?: number;
  };
  receiver?: { sinrDb?: number; noiseDbm?: number; anyBeam?: boolean; cancellation?: boolean };
}

const equalBeams = (count: number): number[] =>
  Array.from({ length: count }, (_, i) => ((i - 0.5) * 360) / count);

export const STATIC = equalBeams(6);
export const A1 = [-30, 0, 30, 150, 180, 210];
const BEST = [-34, -15, 0, 15, 32, 176];
const BOTH = { anyBeam: true, cancellation: true };

/** Table III's cases, each with the best fixed layout that is known for it. */
const BEST_LAYOUTS: [number, number, number[]][] = [
  [150, 2, [-32, -15, -2, 15, 34, 184]],
  [150, 5, [-32, -15, 0, 15, 32, 172]],
  [150, 20, [-34, -15, 2, 15, 32, 196]],
  [300, 2, [-32, -15, 0, 15, 32, 172]],
  [300, 5, [-32, -15, 0, 15, 32, 176]],
  [300, 20, BEST],
];

export const BEAM_CASES: Record<string, BeamCase> = {
  ...Object.fromEntries(
    BEST_LAYOUTS.map(([arrivalRate, hotspotRatio, edgesDeg]) => [
      `the best layout at λ ${arrivalRate}, ρ ${hotspotRatio}`,
      { layoutsDeg: [edgesDeg], traffic: { arrivalRate, hotspotRatio } },
    ]),
  ),
  ...Object.fromEntries(
    Object.entries({ static: STATIC, a1: A1, best: BEST }).flatMap(([name, edgesDeg]) =>
      [{ anyBeam: true }, { cancellation: true }, BOTH].map((receiver) => [
        `${name} with ${Object.keys(receiver).join(" and ")}`,
        { layoutsDeg: [edgesDeg], traffic: {}, receiver },
      ]),
    ),
  ),
  "an edge through the hot sector": { layoutsDeg: [[0, 60, 120, 180, 240, 300]], traffic: {} },
  "a1 with sector 3 hot": { layoutsDeg: [A1], traffic: { hotspot: 3 } },
  "a1 with sector 1 hot": { layoutsDeg: [A1], traffic: { hotspot: 1 } },
  "a1 with any sector hot": { layoutsDeg: [A1], traffic: { hotspot: "random" } },
  "three sectors": {
    layoutsDeg: [equalBeams(3)],
    traffic: { sectorRates: [90, 10, 40] },
    stopBacklog: 0,
    cell: { preambles: 20, radiusKm: 5 },
  },
  "one sector and uneven beams": {
    layoutsDeg: [[10, 100, 130, 300]],
    traffic: { sectorRates: [120] },
    stopBacklog: 3,
    cell: { preambles: 12, radiusKm: 3, shadowingDb: 4 },
    receiver: { sinrDb: -3 },
  },
  "eight sectors and twelve beams": {
    layoutsDeg: [equalBeams(12)],
    traffic: { sectorRates: [5, 60, 0, 20, 1, 1, 30, 8] },
    stopBacklog: 0,
    cell: { shadowingDb: 12 },
    receiver: { sinrDb: 4, noiseDbm: -120, anyBeam: true },
  },
  "seven preambles and little noise": {
    layoutsDeg: [[0, 10, 20, 30, 100, 140, 200, 260, 300]],
    traffic: { sectorRates: [40, 40, 40, 40, 40] },
    stopBacklog: 5,
    cell: { preambles: 7 },
    receiver: { sinrDb: 2, noiseDbm: -140, cancellation: true },
  },
  "a1 with array gain": { layoutsDeg: [A1], traffic: { hotspotRatio: 2 }, cell: { arrayGain: true } },
  "static with a front-to-back ratio": {
    layoutsDeg: [STATIC],
    traffic: { hotspotRatio: 0.5 },
    cell: { frontToBackDb: 15 },
  },
  "both, and a beam that reaches round its own back": {
    layoutsDeg: [[-20, 0, 40]],
    traffic: { sectorRates: [100, 20, 20, 20] },
    cell: { arrayGain: true, frontToBackDb: 6 },
    receiver: { anyBeam: true },
  },
  "episodes that are often empty": {
    layoutsDeg: [equalBeams(2)],
    traffic: { sectorRates: [1, 0.5] },
    stopBacklog: 0,
  },
  "two layouts at random": {
    layoutsDeg: [
      [0, 45, 90],
      [-20, 20, 180],
    ],
    traffic: { sectorRates: [200, 30, 30, 30] },
    stopBacklog: 20,
    cell: { preambles: 16, radiusKm: 2 },
    receiver: BOTH,
  },
};
