// Numbers and estimates as people read them, shared by the terminal, the report and the playground.
import { remembered } from "../base/remembered.ts";
import type { Metric, Row } from "../model/model.ts";
import type { Estimate } from "../stats/moments.ts";

const isShare = ({ range }: Metric): boolean => range[0] === 0 && range[1] === 1;

/** Shares are shown in per cent, except the area under a curve. */
export function displayOf(name: string, metric: Metric): { title: string; unit?: string; scale: number } {
  const percent = isShare(metric) && name !== "auc";
  const unit = percent ? "%" : metric.unit;
  return { title: unit ? `${metric.label} (${unit})` : metric.label, unit, scale: percent ? 100 : 1 };
}

/** One replication gives none. */
export const hasIntervals = (rows: Row[]): boolean =>
  rows.some(({ metrics }) => Object.values(metrics).some(({ low }) => low !== null));

/** "a, b and c" */
export const listed = (words: string[]): string =>
  words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words[0];

/** The decimals that show a value to this many figures. */
const decimalsFor = (value: number, figures: number): number =>
  figures - 1 - Math.floor(Math.log10(Math.abs(value)));

/**
 * "6.243 ± 0.015", or "99.8 [99.1, 100]" where the interval is lopsided. It has two figures of the uncertainty, but no
 * more than four of the value. A percentage has more where it would otherwise pass for 100.
 */
export function formatEstimate(estimate: Estimate | undefined, scale = 1, signed = false): string {
  if (!estimate || estimate.mean === null) return "n/a";
  const [mean, low, high] = [estimate.mean, estimate.low, estimate.high].map(
    (end) => (end ?? estimate.mean!) * scale,
  );
  const [below, above] = [mean - low, high - mean];
  const spread = Math.max(below, above) > 1e-9 ? Math.max(below, above) : 0;
  const isEnd = (value: number): boolean => value === 0 || (scale === 100 && value === 100);
  const shortOfAll = scale === 100 ? 100 - Math.abs(mean === 100 ? low : mean) : 0;
  const enough = Math.min(decimalsFor(mean, 4), decimalsFor(spread, 2));
  const wanted = Math.max(0, enough, shortOfAll > 1e-9 ? decimalsFor(shortOfAll, 1) : 0);
  const decimals = [mean, below, above].every(Number.isInteger) ? 0 : Math.min(6, wanted);
  const lastDigit = 10 ** -decimals;
  const show = (value: number): string =>
    value.toFixed(isEnd(value) ? 0 : decimals).replace(/^-(?=[0.]+$)/, "");
  const showEnd = (end: number): string => show(Number(end.toFixed(decimals)));
  const centre = `${signed && mean > 0 ? "+" : ""}${show(mean)}`;
  if (spread === 0) return centre;
  const even = Math.abs(above - below) < Math.max(0.1 * spread, lastDigit / 2) && ![low, high].some(isEnd);
  return even
    ? `${centre} ± ${show(Math.max(spread, lastDigit))}`
    : `${centre} [${showEnd(low)}, ${showEnd(high)}]`;
}

/** Six characters that tell long texts apart (FNV-1a). */
export function tagOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 8).toString(16).padStart(6, "0");
}

const shortened = (text: string): string =>
  text.length > 48 ? `${text.slice(0, 37)}... #${tagOf(text)}` : text;

/** A swept value may be a whole site list, and is shown in many rows. */
const formatGroup = remembered((value: object): string => shortened(JSON.stringify(value)));

/** A swept or derived value, kept short. Tables and figures group rows by it, so long values get a tag. */
export function formatValue(value: unknown): string {
  if (typeof value === "number")
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return shortened(String(value));
  return formatGroup(value);
}

export function formatPoint(point: Row["point"]): string {
  return Object.entries(point)
    .map(([path, value]) => `${path} = ${formatValue(value)}`)
    .join(", ");
}
