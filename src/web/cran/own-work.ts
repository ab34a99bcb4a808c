// `links classify` and `links complete` on dropped files. This runs in a worker.
import { InputError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { TableCompletionOptions } from "../../completion/options.ts";
import { describeCompletion } from "../../completion/summary.ts";
import { completeTableInPieces } from "../../completion/table.ts";
import type { ClassifyOptions, ClassifySettings } from "../../links/classify-options.ts";
import { type ClassifiedFrame, classifyLinks } from "../../links/classify.ts";
import { formatLinks } from "../../links/files/output.ts";
import { type Site, readSites } from "../../links/sites/read.ts";
import { describeClassification } from "../../links/summary.ts";
import { piecesOf, textOf, unreadable } from "../work/read.ts";
import type { Watch } from "../work/serve.ts";
import { type MapScene, checkDrawable, drawnLinks } from "./links.ts";

export interface Product {
  /** By name, what the command would write. */
  files: Record<string, Blob>;
  /** What it would print. */
  lines: [label: string, value: string][];
  notes: string[];
  scene?: MapScene;
}

async function blobOf(pieces: AsyncIterable<string> | Iterable<string>): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const piece of pieces) parts.push(new Blob([piece]));
  return new Blob(parts);
}

/** Reports do not say where a device is, so it is drawn amid the sites that heard it, nearer the stronger. */
function sceneOf({ frame, strong, trueLinks, deviceIds }: ClassifiedFrame, sites: Site[]): MapScene {
  checkDrawable({ sites: sites.length, devices: deviceIds.length });
  const devices = drawnLinks(frame, strong, trueLinks).map((links, j) => {
    const weights = links.map(({ gainDb }) =>
      gainDb === undefined ? 0 : gainDb - frame.network.thresholdDb + 1,
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    const mean = (axis: "xM" | "yM"): number =>
      links.reduce((sum, { site }, k) => sum + weights[k] * sites[site][axis], 0) / total;
    return { id: deviceIds[j], xM: mean("xM"), yM: mean("yM"), links };
  });
  return { sites, devices, judged: trueLinks !== undefined };
}

async function memoryIn(file: File): Promise<ClassifyOptions["memory"]> {
  if (file.size > LIMITS.memoryBytes)
    throw new InputError(`${file.name}: is over ${LIMITS.memoryBytes / 2 ** 20} MB, so it is no memory`);
  const contents = await file.arrayBuffer().catch((): never => {
    throw unreadable(file);
  });
  return { name: file.name, bytes: new Uint8Array(contents) };
}

export async function classifyFiles(
  given: {
    files: { sites: File; reports: File; truth?: File; memory?: File };
    settings: ClassifySettings & Pick<ClassifyOptions, "method">;
  },
  { signal, tell }: Watch<string>,
): Promise<Product> {
  const { reports, truth, memory } = given.files;
  const source = (file: File): ClassifyOptions["reports"] => ({ name: file.name, text: piecesOf(file) });
  const sites = readSites(await textOf(given.files.sites, LIMITS.tableBytes), given.files.sites.name);
  const job = classifyLinks({
    ...given.settings,
    sites,
    reports: source(reports),
    truth: truth && source(truth),
    memory: memory && (await memoryIn(memory)),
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
    "memory.bin": new Blob([job.saveMemory() as BlobPart]),
  };

  const { lines, notes } = describeClassification(job.summary(), given.settings);
  try {
    return { files, lines, notes: [...notes, "The map shows the last frame."], scene: sceneOf(last!, sites) };
  } catch (tooLarge) {
    return { files, lines, notes: [...notes, (tooLarge as Error).message] };
  }
}

export async function completeFile(
  { table, settings }: { table: File; settings: TableCompletionOptions },
  { signal, tell }: Watch<string>,
): Promise<Product> {
  const { summary, pieces, chancePieces } = await completeTableInPieces(
    await textOf(table, LIMITS.tableBytes),
    {
      ...settings,
      name: table.name,
      signal,
      onProgress: (share) => tell(`${Math.round(100 * share)}%…`),
    },
  );
  const files = {
    "completed.csv": await blobOf(pieces),
    ...(chancePieces && { "chances.csv": await blobOf(chancePieces) }),
  };
  return { files, ...describeCompletion(summary) };
}
