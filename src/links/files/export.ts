// Frames as the files that `classifyLinks` reads. Numbers are written so that they read back to the same bits.
import { formatCsv } from "../../tables/write.ts";
import { type Frame, type Links, slotWords } from "../frame.ts";
import { PIECE_LENGTH, sectorCells } from "./output.ts";
import { REPORT_COLUMNS } from "./report-rows.ts";
import type { Site } from "../sites/read.ts";

export function formatSites(sites: readonly Site[]): string {
  const rows = sites.map(({ id, xM, yM, azimuthDeg }) => [id, xM, yM, azimuthDeg]);
  return formatCsv([["site", "x_m", "y_m", "azimuth_deg"], ...rows]);
}

function formatGain(gainDb: number): string {
  const short = gainDb.toFixed(6);
  return Math.fround(Number(short)) === gainDb ? short : gainDb.toPrecision(9);
}

/** Frames are numbered from 0. Silent cells are left out, but for the first of a site that would otherwise seem absent. */
export function* formatReports(
  frames: Iterable<{ frame: Frame }>,
  sites: readonly Site[],
): Generator<string> {
  let text = `${REPORT_COLUMNS.join(",")}\n`;
  let cells: string[] | undefined;
  let number = 0;
  for (const { frame } of frames) {
    const { slots, sectorsPerSite } = frame.network;
    const { collisions, detections } = frame.reports;
    const words = slotWords(slots);
    cells ??= sectorCells(sites, sectorsPerSite);
    for (let v = 0, d = 0; v < cells.length; v++) {
      if (v % sectorsPerSite === 0) {
        const end = v + sectorsPerSite;
        const reports =
          detections.sector[d] < end || collisions.subarray(v * words, end * words).some(Boolean);
        if (!reports) text += `${number},0,${cells[v]},silence,,\n`;
      }
      for (let t = 0; t < slots; t++) {
        if (detections.sector[d] === v && detections.slot[d] === t) {
          text += `${number},${t},${cells[v]},detected,d${detections.device[d]},${formatGain(detections.gainDb[d++])}\n`;
        } else if (collisions[v * words + (t >> 5)] & (1 << t))
          text += `${number},${t},${cells[v]},collision,,\n`;
      }
      if (text.length < PIECE_LENGTH) continue;
      yield text;
      text = "";
    }
    number++;
  }
  yield text;
}

export function* formatTruth(
  frames: Iterable<{ frame: Frame; strong: Links }>,
  sites: readonly Site[],
): Generator<string> {
  let text = "frame,device,site,sector\n";
  let cells: string[] | undefined;
  let number = 0;
  for (const { frame, strong } of frames) {
    cells ??= sectorCells(sites, frame.network.sectorsPerSite);
    for (let j = 0; j < frame.reports.devices; j++) {
      for (let k = strong.start[j]; k < strong.start[j + 1]; k++)
        text += `${number},d${j},${cells[strong.sector[k]]}\n`;
      if (text.length < PIECE_LENGTH) continue;
      yield text;
      text = "";
    }
    number++;
  }
  yield text;
}
