// `links classify` and `links complete` on dropped files. This runs in a worker.
import { LIMITS } from "../../base/limits.ts";
import type { ClassifyOptions, ClassifySettings } from "../../links/classify-options.ts";
import { type ClassifiedFrame, classifyLinks } from "../../links/classify.ts";
import { describeCompletion } from "../../completion/summary.ts";
import { completeTableInPieces } from "../../completion/table.ts";
import { formatLinks } from "../../links/files/output.ts";
import { type Site, readSites } from "../../links/sites/read.ts";
import { describeClassification } from "../../links/summary.ts";
import { inFlags } from "../../model/flags.ts";
import type { Tree } from "../../model/tree.ts";
import { piecesOf, textOf } from "../work/read.ts";
import type { Watch } from "../work/serve.ts";
import { type MapScene, checkDrawable, drawnLinks } from "./links.ts";

export interface Product {
  /** What the command would write, by name. */
  files: Record<string, Blob>;
  facts: Record<string, string>;
  notes: string[];
  scene?: MapScene;
}

const factsOf = (lines: [string, string][]): Product["facts"] =>
  Object.fromEntries(lines.map(([label, value]) => [label[0].toUpperCase() + label.slice(1), value]));

async function blobOf(pieces: AsyncIterable<string> | Iterable<string>): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const piece of pieces) parts.push(new Blob([piece]));
  return new Blob(parts);
}

/** Reports do not say where a device is, so it is drawn amid the sites that heard it, nearer the stronger. */
function sceneOf({ frame, strong, deviceIds }: ClassifiedFrame, sites: Site[]): MapScene {
  checkDrawable({ sites: sites.length, devices: deviceIds.length });
  const devices = drawnLinks(frame, strong).map((links, j) => {
    const weights = links.map(({ gainDb }) =>
      gainDb === undefined ? 0 : gainDb - frame.network.thresholdDb + 1,
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    const mean = (axis: "xM" | "yM"): number =>
      links.reduce((sum, { site }, k) => sum + weights[k] * sites[site][axis], 0) / total;
    return { id: deviceIds[j], xM: mean("xM"), yM: mean("yM"), links };
  });
  return { sites, devices };
}

async function classify(
  given: { sites: File; reports: File; truth?: File; memory?: File; options: Tree },
  { signal, tell }: Watch<string>,
): Promise<Product> {
  const source = (file: File): ClassifyOptions["reports"] => ({ name: file.name, text: piecesOf(file) });
  const sites = readSites(await textOf(given.sites, LIMITS.tableBytes), given.sites.name);
  // The classification checks these.
  const settings = given.options as ClassifySettings;
  const job = classifyLinks({
    ...settings,
    sites,
    reports: source(given.reports),
    truth: given.truth && source(given.truth),
    memory: given.memory && {
      name: given.memory.name,
      bytes: new Uint8Array(await given.memory.arrayBuffer()),
    },
    signal,
  });
  let last: ClassifiedFrame;
  async function* frames(): AsyncGenerator<ClassifiedFrame> {
    for await (last of job) {
      tell(`Frame ${last.number}…`);
      yield last;
    }
  }
  const files = {
    "links.csv": await blobOf(formatLinks(frames(), sites)),
    "memory.bin": new Blob([job.saveMemory() as Uint8Array<ArrayBuffer>]),
  };

  const { lines, notes } = describeClassification(job.summary(), settings);
  const facts = factsOf(lines);
  try {
    return { files, facts, notes: [...notes, "The map shows the last frame."], scene: sceneOf(last!, sites) };
  } catch (tooLarge) {
    return { files, facts, notes: [...notes, (tooLarge as Error).message] };
  }
}

async function complete(
  { table, options }: { table: File; options: Tree },
  { signal, tell }: Watch<string>,
): Promise<Product> {
  const { summary, pieces, chancePieces } = await completeTableInPieces(
    await textOf(table, LIMITS.tableBytes),
    {
      ...options,
      name: table.name,
      signal,
      onProgress: (share) => tell(`${Math.round(100 * share)}%…`),
    },
  );
  const { lines, notes } = describeCompletion(summary);
  const files = {
    "completed.csv": await blobOf(pieces),
    ...(chancePieces && { "chances.csv": await blobOf(chancePieces) }),
  };
  return { files, facts: factsOf(lines), notes };
}

export const classifyFiles: typeof classify = (...given) => classify(...given).catch(inFlags);
export const completeFile: typeof complete = (...given) => complete(...given).catch(inFlags);
