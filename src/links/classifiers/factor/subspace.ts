// The paper's future work: the sectors' factors are learned over many frames and carried from each to the next.
// A frame refines them on a long window, and then places each new device among them by one ridge solve.
import * as z from "zod";
import { key, whole } from "../../../model/keys.ts";
import type { Method } from "../method.ts";
import { type Fit, createFactorClassifier, factorKeys, factorMs, factorThreshold } from "./classifier.ts";
import { type Memory, damaged } from "./window.ts";

const options = z.strictObject({
  type: key(
    z.literal("subspace"),
    "Sector factors learned from earlier frames; each device is placed by one solve",
  ),
  ...factorKeys({ window: 17, rank: 100, regularisation: 140, weakMarginDb: 20 }),
  sweeps: whole(1, [1, 1000], "Sweeps a frame that refine the sector factors"),
  firstSweeps: whole(5, [1, 1000], "Sweeps on the first frame, which starts from random factors"),
});

/** The factors of one tile's sectors, [sector][rank]. */
interface Learned {
  sectors: Int32Array;
  factors: Float32Array;
}

/** The learned factors of `sectors`, and zeros for those that are new to the tile. */
function factorsFor(sectors: Int32Array, learned: Learned, rank: number): Float32Array {
  const factors = new Float32Array(sectors.length * rank);
  const places = new Map(Array.from(learned.sectors, (sector, j) => [sector, j]));
  sectors.forEach((sector, j) => {
    const place = places.get(sector);
    if (place !== undefined)
      factors.set(learned.factors.subarray(place * rank, (place + 1) * rank), j * rank);
  });
  return factors;
}

function savedTiles(memory: Memory, rank: number, sectorCount: number): Map<number, Learned> {
  if (!(memory.tiles instanceof Int32Array)) throw damaged("factors");
  const tiles = new Map<number, Learned>();
  for (const tile of memory.tiles) {
    const [sectors, factors] = [memory[`tile${tile}Sectors`], memory[`tile${tile}Factors`]];
    if (!(sectors instanceof Int32Array && factors instanceof Float32Array)) throw damaged("factors");
    if (factors.length !== sectors.length * rank || !factors.every(Number.isFinite)) throw damaged("factors");
    if (sectors.some((sector) => sector < 0 || sector >= sectorCount)) throw damaged("factors");
    tiles.set(tile, { sectors, factors });
  }
  return tiles;
}

export const subspace: Method<typeof options> = {
  options,
  create(settings, network, workshop) {
    const { rank, regularisation } = settings;
    let learned = new Map<number, Learned>();
    const fit: Fit = function* (factorisation, { index, sectors }) {
      const earlier = learned.get(index);
      if (earlier) {
        factorisation.write("columns", factorsFor(sectors, earlier, rank));
        factorisation.solve("rows", regularisation);
      }
      const sweeps = earlier ? settings.sweeps : settings.firstSweeps;
      for (let done = 1; done <= sweeps; done++) {
        factorisation.sweep(regularisation);
        yield done / sweeps;
      }
      learned.set(index, { sectors, factors: factorisation.read("columns") });
    };
    const classifier = createFactorClassifier(settings, network, workshop, fit);

    return {
      classify: classifier.classify,
      observe: classifier.classify,
      save() {
        const memory: Memory = { ...classifier.save(), tiles: Int32Array.from(learned.keys()) };
        for (const [tile, { sectors, factors }] of learned) {
          memory[`tile${tile}Sectors`] = sectors;
          memory[`tile${tile}Factors`] = factors;
        }
        return memory;
      },
      restore(memory) {
        const tiles = savedTiles(memory, rank, network.siteX.length * network.sectorsPerSite);
        classifier.restore(memory);
        learned = tiles;
      },
    };
  },
  frameMs: (settings, size) => factorMs(settings, size, 6 + 6 * settings.sweeps),
  threshold: factorThreshold,
};
