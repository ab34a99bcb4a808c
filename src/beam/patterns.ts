import { arrayFactor, beamElements } from "../kernels/radio.ts";
import type { Figure, Layer } from "../model/figure.ts";
import type { Link } from "../radio/keys.ts";
import { cos, fromDb, sin } from "../wasm/math.ts";
import type { Devices } from "./episode.ts";

const RADIANS = Math.PI / 180;
const CIRCLE_DEG = Float32Array.from({ length: 361 }, (_, i) => i);
/** Beams past this many share one colour. */
const LEGEND_BEAMS = 10;

function cartesian(
  anglesDeg: ArrayLike<number>,
  radius: (i: number) => number,
): { x: number[]; y: number[] } {
  const coordinate = (wave: (angle: number) => number): number[] =>
    Array.from(anglesDeg, (angleDeg, i) => Math.round(1e6 * radius(i) * wave(angleDeg * RADIANS)) / 1e6);
  return { x: coordinate(cos), y: coordinate(sin) };
}

function deviceLayers({ angleDeg, distanceKm, servedSlot }: Devices): Layer[] {
  const { x, y } = cartesian(angleDeg, (i) => distanceKm[i]);
  return [true, false].map((served) => {
    const chosen = (_: number, i: number): boolean => servedSlot[i] >= 0 === served;
    return { mark: "dots", faint: served, x: x.filter(chosen), y: y.filter(chosen) };
  });
}

type Antenna = Pick<Link, "radiusKm" | "elementSpacing" | "maxElements" | "arrayGain" | "frontToBackDb">;

/** For each beam of a layout, its power gain towards every whole degree from 0 to 360, over the highest of all. */
export function beamGains(edgesDeg: number[], cell: Antenna): Float32Array[] {
  const { elementSpacing: spacing, maxElements } = cell;
  const beams = edgesDeg.map((edge, i) => {
    const widthDeg = edgesDeg.length === 1 ? 360 : (edgesDeg[i + 1] ?? edgesDeg[0] + 360) - edge;
    return { centreDeg: edge + widthDeg / 2, widthDeg, spacing, maxElements };
  });
  const peaks = beams.map((beam) => (cell.arrayGain ? beamElements(beam) : 1));
  const back = beams.length > 1 ? fromDb(-cell.frontToBackDb) : 1;
  return beams.map((beam, i) => {
    const peak = peaks[i] / Math.max(...peaks);
    const isBehind = (angleDeg: number): boolean => cos((angleDeg - beam.centreDeg) * RADIANS) < 0;
    return arrayFactor(CIRCLE_DEG, beam).map(
      (gain, angleDeg) => gain * peak * (isBehind(angleDeg) ? back : 1),
    );
  });
}

/** A map of the cell: each beam's power gain, with the highest at the rim, over the devices. Served devices are faint. */
export function patternFigure(edgesDeg: number[], cell: Antenna, devices: Devices): Figure {
  const { radiusKm } = cell;
  const beams = beamGains(edgesDeg, cell).map((gains, i): Layer => {
    const series = edgesDeg.length > LEGEND_BEAMS ? "Beams" : `Beam ${i}`;
    return { mark: "line", series, ...cartesian(CIRCLE_DEG, (k) => radiusKm * gains[k]) };
  });
  const rim = cartesian(edgesDeg, () => radiusKm);
  const centre = edgesDeg.map(() => 0);
  const domain: [number, number] = [-radiusKm, radiusKm];
  return {
    id: "beam-patterns",
    title: "Beam patterns",
    caption:
      "Power gain by direction, with the highest at the rim, over the devices. Dashes are the edges. Every beam has a mirror lobe, so equal beams that face apart hide each other.",
    x: { label: "x (km)", domain },
    y: { label: "y (km)", domain },
    equalAspect: true,
    layers: [
      { mark: "line", faint: true, ...cartesian(CIRCLE_DEG, () => radiusKm) },
      { mark: "segments", dashed: true, x: centre, y: centre, x2: rim.x, y2: rim.y },
      ...deviceLayers(devices).filter(({ x }) => x.length > 0),
      ...beams,
    ],
  };
}
