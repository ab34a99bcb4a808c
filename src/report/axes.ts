// Turns a figure's axes into scales of Observable Plot, with tick labels that fit.
import * as Plot from "@observablehq/plot";
import { extent, nice, ticks as roundTicks } from "d3-array";
import type { Axis, Figure } from "../model/figure.ts";
import { FONT_SIZE, widthOf } from "./text.ts";

/** Keeps the marks at the edge of a map off its frame. */
const MAP_ROOM = 1.04;
/** Values that differ by less than this share of their size differ by rounding alone. */
const ROUNDING = 1e-6;
/** The pixels that suit one step of a linear axis. */
const TICK_SPACING = { x: 70, y: 45 };
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

type Side = "x" | "y";
type Extent = [least: number, most: number];

export interface Scale extends Pick<Plot.ScaleOptions, "type" | "domain" | "constant"> {
  ticks: number[];
  text: (tick: number) => string;
}

/** Plot's own format for log axes uses SI prefixes, and "100µ" is no way to write a probability. */
function formatPower(value: number): string {
  if (value === 0 || value === 1) return String(value);
  const [digits, exponent] = Number(value.toPrecision(12)).toExponential().replace("+", "").split("e");
  const raised = exponent.replace("-", "⁻").replace(/\d/g, (each) => SUPERSCRIPTS[Number(each)]);
  return `${digits === "1" ? "" : `${digits.replace("-", "−")}×`}10${raised}`;
}

/** With no more decimals than the ticks have, and the same number for all. */
function evenFormat(ticks: number[]): Scale["text"] {
  const decimals = Math.max(0, ...ticks.map((tick) => String(tick).split(".")[1]?.length ?? 0));
  const numbers = new Intl.NumberFormat("en", { minimumFractionDigits: Math.min(decimals, 20) });
  return (tick) => numbers.format(tick || 0).replace("-", "−");
}

/** The values that have a place on an axis, those of bands included. */
function valuesOf(figure: Figure, side: Side): number[] {
  const { log, domain } = figure[side];
  const values =
    domain ??
    figure.layers.flatMap((layer) => [
      ...layer[side],
      ...(layer.mark === "segments" ? layer[`${side}2`] : []),
      ...(side === "y" && "low" in layer ? [layer.low ?? [], layer.high ?? []].flat() : []),
    ]);
  return values.filter((value): value is number => Number.isFinite(value) && (!log || value! > 0));
}

export interface Span {
  extent: Extent;
  /** A count has no ticks between whole numbers. */
  whole: boolean;
}

export function spanOf(figure: Figure, side: Side): Span {
  const values = valuesOf(figure, side);
  const [least = 1, most = 1] = extent(values);
  const whole = !figure[side].domain && !figure.equalAspect && values.every(Number.isInteger);
  return { extent: [least, most], whole };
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
function logScale(domain: Axis["domain"], [least, most]: Extent): Scale {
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
  const plain = ticks.every((tick) => tick >= 1e-3 && tick <= 1e5);
  return { type: "log", domain: shown, ticks, text: plain ? formatPlain : formatPower };
}

const formatPlain = (tick: number): string => evenFormat([tick])(tick);

function linearScale({ domain, zero }: Axis, { extent: [least, most], whole }: Span, steps: number): Scale {
  const isLevel = most - least <= (whole ? 0 : ROUNDING * Math.abs(most));
  // One value alone has no extent: put it midway from 0.
  const reached = zero && (least || most) ? [0, least, most] : isLevel ? [0, 2 * most || 1] : [least, most];
  const shown = domain ?? nice(Math.min(...reached), Math.max(...reached), steps);
  const ticks = roundTicks(shown[0], shown[1], steps).filter((tick) => !whole || Number.isInteger(tick));
  const size = Math.max(...shown.map(Math.abs));
  const plain = size >= 1e-3 && size < 1e10;
  return { type: "linear", domain: shown, ticks, text: plain ? evenFormat(ticks) : formatPower };
}

/** Drops each tick whose label would touch the one before. */
function thinned(scale: Scale, side: Side, pixels: number): Scale {
  const placed = Plot.scale({ [side]: { ...scale, range: [0, pixels] } });
  const widest = Math.max(...scale.ticks.map((tick) => widthOf(scale.text(tick))));
  const room = 6 + (side === "x" ? widest : FONT_SIZE);
  const ticks: number[] = [];
  for (const tick of scale.ticks)
    if (ticks.length === 0 || placed.apply(tick) - placed.apply(ticks.at(-1)) >= room) ticks.push(tick);
  return { ...scale, ticks };
}

export function scaleOf(axis: Axis, span: Span, side: Side, pixels: number): Scale {
  const { log, logFromZero, domain, categories } = axis;
  if (categories) {
    const ticks = [...categories.keys()];
    return { domain: [-0.5, ticks.length - 0.5], ticks, text: (i) => categories[i] };
  }
  const scale: Scale = logFromZero
    ? { type: "symlog", constant: logFromZero[1], domain: span.extent, ticks: logFromZero, text: formatPlain }
    : log
      ? logScale(domain, span.extent)
      : linearScale(axis, span, Math.max(3, Math.round(pixels / TICK_SPACING[side])));
  return thinned(scale, side, pixels);
}
