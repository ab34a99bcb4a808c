// Turns a figure's axes into scales of Observable Plot.
import type { ScaleOptions } from "@observablehq/plot";
import type { Axis, Figure } from "../model/figure.ts";

/** Keeps the marks at the edge of a map off its frame. */
const MAP_ROOM = 1.04;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Plot's own format for log axes uses SI prefixes, and "100µ" is no way to write a probability. */
function formatPower(value: number): string {
  const [digit, exponent] = value.toExponential(0).replace("+", "").split("e");
  const raised = exponent.replace("-", "⁻").replace(/\d/g, (each) => SUPERSCRIPTS[Number(each)]);
  return value === 1 ? "1" : `${digit === "1" ? "" : `${digit}×`}10${raised}`;
}

type Extent = [least: number, most: number];

/** The least and the greatest of the values that have a place on an axis. */
export function extentOf(figure: Figure, axis: "x" | "y"): Extent {
  const { log, domain } = figure[axis];
  const values = figure.layers.flatMap((layer) => [
    ...layer[axis],
    ...(layer.mark === "segments" ? layer[`${axis}2`] : []),
  ]);
  const placed = (domain ?? values).filter((value): value is number => value !== null && (!log || value > 0));
  const first = placed[0] ?? 1;
  return [placed.reduce((a, b) => Math.min(a, b), first), placed.reduce((a, b) => Math.max(a, b), first)];
}

/** A map's height over its width: that of its contents, within what suits a page. */
export function shapeOf([x, y]: Extent[]): number {
  return Math.max(0.4, Math.min(1.2, (y[1] - y[0]) / (x[1] - x[0]) || 1));
}

/** The extents, widened about their middles until a unit is as long on both sides of a frame of these pixels. */
export function equalScales(extents: Extent[], pixels: number[]): Extent[] {
  const unitsAPixel =
    MAP_ROOM * Math.max(...extents.map(([least, most], i) => (most - least || 1) / pixels[i]));
  return extents.map(([least, most], i) => [
    (least + most - unitsAPixel * pixels[i]) / 2,
    (least + most + unitsAPixel * pixels[i]) / 2,
  ]);
}

/** It ends on, and where decades are few is marked at, 1, 2 and 5 times the powers of ten. */
function logScale(domain: Axis["domain"], [least, most]: Extent): ScaleOptions {
  const [low, high] = [Math.floor(Math.log10(least)) - 1, Math.ceil(Math.log10(most)) + 1];
  const multiples = (digits: number[]): number[] =>
    Array.from({ length: high - low + 1 }, (_, i) =>
      digits.map((digit) => Number(`${digit}e${low + i}`)),
    ).flat();
  const steps = multiples([1, 2, 5]);
  const from = steps.findLast((step) => (least < most ? step <= least : step < least))!;
  const shown = domain ?? [from, steps.find((step) => step >= most)!];
  const inside = (ticks: number[]): number[] => ticks.filter((tick) => tick >= shown[0] && tick <= shown[1]);
  const decades = inside(multiples([1]));
  const ticks = decades.length > 2 ? decades : inside(steps);
  const plain = ticks.every((tick) => tick >= 1e-3 && tick <= 1e4);
  return { type: "log", domain: shown, ticks, tickFormat: plain ? String : formatPower };
}

export function scaleOf(axis: Axis, extent: Extent): ScaleOptions {
  const { label, log, logFromZero, domain, zero, categories } = axis;
  const common = { label, labelAnchor: "center", labelArrow: "none", grid: true } as const;
  if (categories) {
    const ticks = categories.map((_, i) => i);
    return { ...common, domain: [-0.5, ticks.length - 0.5], ticks, tickFormat: (i: number) => categories[i] };
  }
  if (logFromZero)
    return { ...common, type: "symlog", constant: logFromZero[1], ticks: logFromZero, tickFormat: String };
  if (log) return { ...common, ...logScale(domain, extent) };
  const [least, most] = extent;
  // One value alone has no extent: put it midway from 0.
  const flat = least === most ? [0, 2 * most || 1].toSorted((a, b) => a - b) : undefined;
  return { ...common, type: "linear", domain: domain ?? flat, zero, nice: !domain };
}
