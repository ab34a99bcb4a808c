// The room that a figure's text needs. Files are drawn without a browser, and opened with any font, so it cannot be measured.
import { sum } from "d3-array";

export const FONT_SIZE = 12;
const MOST_LINES = 4;

/** In ems, a little over those of DejaVu Sans and Verdana, the widest of the usual fonts. */
const WIDTHS: [letters: RegExp, ems: number][] = [
  [/[ijl.,' ]/, 0.33],
  [/[frtI:;!/()[\]-]/, 0.42],
  [/[a-ln-vx-z\d]/, 0.64],
  [/[A-LN-VX-Z]/, 0.78],
];

const emsOf = (letter: string): number => WIDTHS.find(([letters]) => letters.test(letter))?.[1] ?? 1;

export const linesOf = (text: string): number => text.split("\n").length;

/** The pixels of the longest line. */
export const widthOf = (text: string): number =>
  FONT_SIZE * Math.max(...text.split("\n").map((line) => sum(line, emsOf)));

/** Breaks text into lines of this many pixels, at spaces where it can. A very long text loses its middle. */
export function wrapped(text: string, pixels: number): string {
  const lines = [""];
  for (const word of text.split(/(?<=\s)/)) {
    for (const piece of widthOf(word) > pixels ? word : [word]) {
      const line = lines.at(-1)!;
      if (line && widthOf((line + piece).trim()) > pixels) lines.push(piece);
      else lines[lines.length - 1] += piece;
    }
  }
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES - 2, lines.length - MOST_LINES + 1, "…");
  return lines.map((line) => line.trim()).join("\n");
}
