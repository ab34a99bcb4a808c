// `links classify` and `links complete` on dropped files. This runs in a worker.
import { LIMITS } from "../../base/limits.ts";
import type { ClassifyOptions } from "../../links/classify-options.ts";
import { type ClassifiedFrame, classifyLinks } from "../../links/classify.ts";
import { describeCompletion } from "../../completion/summary.ts";
import { completeTableInPieces } from "../../completion/table.ts";
import { formatLinks } from "../../links/files/output.ts";
import { type Site, readSites } from "../../links/sites/read.ts";
import { describeClassification } from "../../links/summary.ts";
import { piecesOf, textOf } from "../work/read.ts";
import type { Watch } from "../work/serve.ts";
import { type MapScene, checkDrawable, drawnLinks } from "./links.ts";

export interface Product {
  /** What the command would write. */
  csv: Blob;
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

export async function classifyFiles(
  given: { sites: File; reports: File; truth?: File; thresholdDb: number; method: string },
  { signal, tell }: Watch<string>,
): Promise<Product> {
  const source = (file: File): ClassifyOptions["reports"] => ({ name: file.name, text: piecesOf(file) });
  const sites = readSites(await textOf(given.sites, LIMITS.tableBytes), given.sites.name);
  const job = classifyLinks({
    sites,
    reports: source(given.reports),
    truth: given.truth && source(given.truth),
    thresholdDb: given.thresholdDb,
    method: given.method as ClassifyOptions["method"],
    signal,
  });
  let last: ClassifiedFrame;
  async function* frames(): AsyncGenerator<ClassifiedFrame> {
    for await (last of job) {
      tell(`Frame ${last.number}…`);
      yield last;
    }
  }
  const csv = await blobOf(formatLinks(frames(), sites));

  const { lines, notes } = describeClassification(job.summary(), { thresholdDb: given.thresholdDb });
  const facts = factsOf(lines);
  try {
    return { csv, facts, notes: [...notes, "The map shows the last frame."], scene: sceneOf(last!, sites) };
  } catch (tooLarge) {
    return { csv, facts, notes: [...notes, (tooLarge as Error).message] };
  }
}

export async function completeFile(
  { table, ...options }: { table: File; missing?: string[]; columns?: string[]; real?: number[] },
  { signal, tell }: Watch<string>,
): Promise<Product> {
  const { summary, pieces } = await completeTableInPieces(await textOf(table, LIMITS.tableBytes), {
    ...options,
    name: table.name,
    signal,
    onProgress: (share) => tell(`${Math.round(100 * share)}%…`),
  });
  const { lines, notes } = describeCompletion(summary);
  return { csv: await blobOf(pieces), facts: factsOf(lines), notes };
}
