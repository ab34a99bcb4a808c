// Numbers and estimates as people read them, shared by the terminal, the report and the playground.
import type { Metric, Row } from "../model/model.ts";
import type { Estimate } from "../stats/moments.ts";

const isShare = ({ range }: Metric): boolean => range[0] === 0 && range[1] === 1;

/** Shares are shown in per cent, except the area under a curve. */
export function displayOf(name: string, metric: Metric): { title: string; scale: number } {
  const percent = isShare(metric) && name !== "auc";
  const unit = percent ? "%" : metric.unit;
  return { title: unit ? `${metric.label} (${unit})` : metric.label, scale: percent ? 100 : 1 };
}

/** One replication gives none. */
export const hasIntervals = (rows: Row[]): boolean =>
  rows.some(({ metrics }) => Object.values(metrics).some(({ low }) => low !== null));

/** Decimals enough for two figures of the uncertainty, or four of the value where there is none. */
function decimalsFor(value: number, spread: number): number {
  const fourFigures =
    value === 0 || Number.isInteger(value) ? 0 : 3 - Math.floor(Math.log10(Math.abs(value)));
  const decimals = spread > 0 ? 1 - Math.floor(Math.log10(spread)) : fourFigures;
  return Math.min(6, Math.max(0, decimals));
}

/** "6.243 ± 0.015", or "99.8 [99.1, 100]" where the interval is lopsided. */
export function formatEstimate(estimate: Estimate | undefined, scale = 1, signed = false): string {
  if (!estimate || estimate.mean === null) return "n/a";
  const mean = estimate.mean * scale;
  const [below, above] = [estimate.low, estimate.high].map((end) =>
    Math.abs((end ?? estimate.mean!) * scale - mean),
  );
  const spread = Math.max(below, above) > 1e-9 ? Math.max(below, above) : 0;
  const whole = [mean, below, above].every(Number.isInteger);
  const isEnd = (value: number): boolean => value === 0 || (scale === 100 && value === 100);
  const show = (value: number): string =>
    value.toFixed(whole || isEnd(value) ? 0 : decimalsFor(mean, spread));
  const centre = `${signed && mean > 0 ? "+" : ""}${show(mean)}`;
  if (spread === 0) return centre;
  return Math.abs(above - below) < 0.1 * spread
    ? `${centre} ± ${show(spread)}`
    : `${centre} [${show(estimate.low! * scale)}, ${show(estimate.high! * scale)}]`;
}

/** Six characters that tell long texts apart (FNV-1a). */
function tagOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 8).toString(16).padStart(6, "0");
}

const shortened = (text: string): string =>
  text.length > 48 ? `${text.slice(0, 37)}... #${tagOf(text)}` : text;

/** A swept value may be a whole site list, and is shown in many rows. */
const shownGroups = new WeakMap<object, string>();

/** A swept or derived value, kept short. Tables and figures group rows by it, so long values get a tag. */
export function formatValue(value: unknown): string {
  if (typeof value === "number")
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return shortened(String(value));
  if (!shownGroups.has(value)) shownGroups.set(value, shortened(JSON.stringify(value)));
  return shownGroups.get(value)!;
}

export function formatPoint(point: Row["point"]): string {
  return Object.entries(point)
    .map(([path, value]) => `${path} = ${formatValue(value)}`)
    .join(", ");
}
