// The table of sizes in docs/limits.md. Each figure comes from the constant or key that enforces it.
import * as z from "zod";
import { LIMITS } from "../src/base/limits.ts";
import { MAX_ATTEMPTS } from "../src/beam/setting.ts";
import * as completion from "../src/completion/limits.ts";
import { LINKS_LIMIT } from "../src/cran/channel.ts";
import * as cran from "../src/cran/check.ts";
import { SCORES_LIMIT } from "../src/cran/judge.ts";
import { FRAME_DEVICES_LIMIT } from "../src/cran/scenario.ts";
import { QUEUE_LIMIT_FRAMES } from "../src/cran/traffic.ts";
import { MAX_BEAMS } from "../src/kernels/edges.ts";
import { MOST_ENTRIES, MOST_RANK } from "../src/kernels/arguments.ts";
import { MAX_WEIGHTS } from "../src/learn/network.ts";
import { MAX_VALUES } from "../src/learn/settings.ts";
import { EDGE_LIMIT, LINK_LIMIT, LISTED_LIMIT } from "../src/links/classifiers/belief.ts";
import {
  MOST_FACTORS,
  MOST_TILE_LINKS,
  MOST_WINDOW_DEVICES,
} from "../src/links/classifiers/factor/classifier.ts";
import { MOST_LINKS } from "../src/links/classifiers/factor/window.ts";
import { ROWS_LIMIT } from "../src/links/files/report-rows.ts";
import { UNKNOWN_LINKS_LIMIT } from "../src/links/known.ts";
import { FLAT_RADIUS_M } from "../src/links/sites/project.ts";
import { MAX_WORKERS } from "../src/node/workers.ts";
import { MAX_PREAMBLES, MAX_SECTORS } from "../src/radio/keys.ts";
import { models } from "../src/study/models.ts";
import { PAGE_LIMITS } from "../src/web/limits.ts";

/** The largest value, or the longest list, that any key of this name allows. */
function mostOf(model: keyof typeof models, name: string): number {
  const bounds: number[] = [];
  const schema = z.toJSONSchema(models[model].schema, { io: "input", unrepresentable: "any" });
  JSON.stringify(schema, (key, value) => {
    if (key === name && (value.maximum ?? value.maxItems)) bounds.push(value.maximum ?? value.maxItems);
    return value;
  });
  if (bounds.length === 0) throw new Error(`no key ${name} of the ${model} model has a limit`);
  return Math.max(...bounds);
}

function count(value: number): string {
  if (value >= 1e9) return `${(value / 1e9).toLocaleString("en")} billion`;
  return value >= 1e6
    ? `${(value / 1e6).toLocaleString("en", { maximumFractionDigits: 1 })} million`
    : value.toLocaleString("en");
}

function bytes(value: number): string {
  if (value % 2 ** 20 !== 0) return `${value / 1e9} GB`;
  return value < 2 ** 30 ? `${value / 2 ** 20} MB` : `${value / 2 ** 30} GB`;
}

/** Marks a limit that can be checked only as the data is read or simulated. */
const late = (most: number | string): string => `${typeof most === "number" ? count(most) : most} †`;

const AREAS: Record<string, [what: string, ...most: (number | string)[]][]> = {
  Studies: [
    ["Points, with cases; swept keys; schemes", LIMITS.sweepPoints, LIMITS.sweptKeys, LIMITS.schemes],
    ["Replications", LIMITS.replications],
    ["Rows in a result; their size", LIMITS.resultRows, late(bytes(LIMITS.resultBytes))],
    ["Workers", MAX_WORKERS],
    ["Cells in a vector environment of Python", LIMITS.environmentCells],
  ],
  Files: [
    ["A JSON scenario, not counting a saved result's rows", bytes(LIMITS.scenarioBytes)],
    ["A YAML scenario, also with its aliases expanded; aliases", bytes(LIMITS.yamlBytes), LIMITS.yamlAliases],
    ["A site list, arrivals file or power table, after decompression", bytes(LIMITS.tableBytes)],
    ["A row of any table", bytes(LIMITS.rowBytes)],
    ["Reports and truth, which are streamed: rows in one frame", late(ROWS_LIMIT)],
    ["A classifier's memory file", bytes(LIMITS.memoryBytes)],
  ],
  "Beam access": [
    ["Devices; slots in an episode; their product", LIMITS.devices, LIMITS.episodeSlots, MAX_ATTEMPTS],
    [
      "Sectors; beams; preambles; layouts in a list",
      MAX_SECTORS,
      MAX_BEAMS,
      MAX_PREAMBLES,
      mostOf("beam", "layoutsDeg"),
    ],
  ],
  DDQN: [
    ["Weights; hidden layers", MAX_WEIGHTS, mostOf("beam", "hidden")],
    ["`replaySize` × sectors, and `batchSize` × all units, each", MAX_VALUES],
    ["`episodes`; `trainings`", mostOf("beam", "episodes"), mostOf("beam", "trainings")],
  ],
  "Timed access": [
    ["Devices, or rows of an arrivals file", LIMITS.devices],
    ["Groups; coupling losses in one list", LIMITS.groups, LIMITS.lossClasses],
    ["The period, or the span of a file", `${count(LIMITS.periodS)} s`],
    ["Occasions under a custom rule", LIMITS.ruleCalls],
    ["Steps in a training episode of the DDQN", LIMITS.trainingSteps],
    ["Preambles; transmissions of a device", MAX_PREAMBLES, mostOf("rach", "maxTransmissions")],
  ],
  "C-RAN": [
    ["Sites; sectors a site; antennas", LIMITS.sites, mostOf("cran", "sectors"), mostOf("cran", "antennas")],
    ["Distance from the middle of a site given in degrees", `${FLAT_RADIUS_M / 1000} km`],
    ["Pilot slots; sectors × slots", LIMITS.pilotSlots, cran.MOST.cells],
    ["Active devices a frame; the queue, in frames' arrivals", FRAME_DEVICES_LIMIT, late(QUEUE_LIMIT_FRAMES)],
    [
      "Scatterers, and blockers, each; gains kept from scatterers to sectors",
      cran.MOST.obstacles,
      cran.MOST.legGains,
    ],
    ["Estimated steps a frame; estimated memory", cran.MOST.steps, bytes(cran.MOST.bytes)],
    [
      "Links in a frame; unknown ones; scores in a replication",
      ...[LINKS_LIMIT, UNKNOWN_LINKS_LIMIT, SCORES_LIMIT].map(late),
    ],
  ],
  "`belief`": [
    ["Sectors × `memory`, counted as at least 64", LISTED_LIMIT],
    ["Measured and unknown links in a frame; edges", late(LINK_LIMIT), late(EDGE_LIMIT)],
  ],
  Factorising: [
    ["A window's devices; its measured and unknown links", MOST_WINDOW_DEVICES, late(MOST_LINKS)],
    ["One tile's factors; its links", MOST_FACTORS, late(MOST_TILE_LINKS)],
  ],
  Completion: [
    ["Rows; columns", late(completion.MOST.rows), completion.MOST.columns],
    ["Cells; measured cells", late(completion.MOST.cells), late(completion.MOST.measured)],
    ["Size of a value", completion.MOST_DB],
  ],
  Kernels: [["Entries in a matrix; rank", MOST_ENTRIES, MOST_RANK]],
  Playground: [
    [
      "A run that starts by itself: its estimate; when it is stopped. **Run** lifts both",
      `${PAGE_LIMITS.unaskedMs / 1000} s`,
      `${PAGE_LIMITS.watchdogMs / 1000} s`,
    ],
    [
      "Rows; characters in a link; a site list or arrivals file; a scenario or result",
      PAGE_LIMITS.rows,
      PAGE_LIMITS.linkLength,
      bytes(PAGE_LIMITS.scenarioFileBytes),
      bytes(PAGE_LIMITS.openedFileBytes),
    ],
    [
      "Drawn devices, sites, scatterers or blockers, each; links; slots",
      PAGE_LIMITS.drawnPoints,
      PAGE_LIMITS.drawnLinks,
      PAGE_LIMITS.drawnSlots,
    ],
  ],
};

/** The cells under "Area", "What" and "At most". */
export const limitRows: string[][] = Object.entries(AREAS).flatMap(([area, limits]) =>
  limits.map(([what, ...most], i) => [
    i === 0 ? area : "",
    what,
    most.map((figure) => (typeof figure === "number" ? count(figure) : figure)).join("; "),
  ]),
);
