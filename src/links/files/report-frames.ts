// Turns a file of reports into frames, with the settings that the user left out taken from the reports.
import { InputError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { findAbsentSites } from "../absent.ts";
import { accessProbability, countAccess } from "../access.ts";
import { assembleReports } from "./assemble.ts";
import { type ClassifyOptions, given } from "../classify-options.ts";
import type { SiteIndex } from "./columns.ts";
import type { Frame } from "../frame.ts";
import { deriveFrame } from "../known.ts";
import { readReports } from "./read-reports.ts";
import { type ReportRows, SECTORS_LIMIT } from "./report-rows.ts";
import { type Survey, safeFarM, surveySpread } from "../survey.ts";

/** Sectors are numbered across the network, so their count must be fixed early: from whole frames, to this many rows. */
const OPENING_ROWS = 20_000;

export interface NamedFrame {
  /** As in the file. */
  number: number;
  deviceIds: string[];
  frame: Frame;
}

/** Each frame's rows with the number of sectors a site. */
async function* withSectors(
  frames: AsyncIterable<ReportRows>,
  known: number | undefined,
): AsyncGenerator<[ReportRows, number]> {
  const held: ReportRows[] = [];
  let [sectors, highest, count] = [known, 1, 0];
  for await (const rows of frames) {
    held.push(rows);
    highest = Math.max(highest, rows.sectors);
    if ((count += rows.count) >= OPENING_ROWS) sectors ??= highest;
    if (sectors !== undefined) for (const ready of held.splice(0)) yield [ready, sectors];
  }
  for (const ready of held) yield [ready, highest];
}

/** Updates `survey` and `siteShares` as it goes. `sectors` comes from the options or from a memory. */
export async function* readFrames(
  options: ClassifyOptions,
  sites: SiteIndex,
  { survey, siteShares, sectors }: { survey: Survey; siteShares: Float32Array; sectors?: number },
): AsyncGenerator<NamedFrame> {
  const { reports: source, thresholdDb } = options;
  const siteX = Float64Array.from(options.sites, ({ xM }) => xM);
  const siteY = Float64Array.from(options.sites, ({ yM }) => yM);
  const most = {
    slots: given(options.slots) ?? LIMITS.pilotSlots,
    sectors: given(options.sectors) ?? SECTORS_LIMIT,
  };
  const allRows = readReports(source, { sites, thresholdDb, ...most });

  for await (const [rows, sectorsPerSite] of withSectors(allRows, sectors)) {
    if (rows.sectors > sectorsPerSite) {
      throw new InputError(
        `${source.name}, line ${rows.line[rows.sector.indexOf(rows.sectors - 1)]}: sector is ${rows.sectors - 1}, ` +
          `but earlier frames had only 0 to ${sectorsPerSite - 1}; give the number of sectors from the first frame on`,
      );
    }
    survey.slots = Math.max(survey.slots, rows.slots);
    const layout = { siteX, siteY, sectorsPerSite, slots: given(options.slots) ?? survey.slots };
    const { reports, deviceIds } = assembleReports(rows, layout, source.name);
    reports.absentSites = findAbsentSites(rows, siteShares);
    surveySpread(survey, layout, reports);
    const frame = deriveFrame(
      { ...layout, thresholdDb, farM: given(options.farM) ?? safeFarM(survey, layout) },
      reports,
      { seen: survey.captures, captureDb: given(options.captureDb) },
    );
    const { chances, sent } = countAccess(frame);
    survey.access = { chances: survey.access.chances + chances, sent: survey.access.sent + sent };
    frame.network.accessProbability = given(options.accessProbability) ?? accessProbability(survey.access);
    yield { number: rows.frame, deviceIds, frame };
  }
}
