import type { Figure } from "../model/figure.ts";
import type { Row } from "../model/model.ts";
import { withRadio } from "../radio/kept.ts";
import { patternFigure } from "./patterns.ts";
import { useOf, usesOf, type BeamScenario } from "./scenario.ts";
import { schemeTypes } from "./schemes/index.ts";
import { radioSettings } from "./setting.ts";
import { cellOf } from "./simulate.ts";
import { Station } from "./station.ts";

const DRAWN_DEVICES = 1000;
const DRAWN_LAYOUTS = 12;

function delayFigures(rows: Row[]): Figure[] {
  const curves = rows.flatMap(({ scheme, curves }) =>
    curves?.delayCdf ? [{ series: scheme, ...curves.delayCdf }] : [],
  );
  if (curves.length === 0) return [];
  // The last few devices take many times as long as the rest, and would squeeze the curves against the axis.
  const shown = 1 + Math.max(...curves.map(({ y }) => y.findIndex((share) => share >= 0.999 * y.at(-1)!)));
  // Release 0.1.0 stored the slots used, which count from 1, and shares of the served devices alone.
  const ofServed = curves[0].x[0] === 1;
  const figure: Figure = {
    id: "delay-cdf",
    title: "Access delay",
    caption: "A first-try success counts 0. The slowest 0.1% of the served devices are left out.",
    x: { label: "Delay (slots)" },
    y: { label: ofServed ? "Share of served devices" : "Share of devices", domain: [0, 1] },
    layers: curves.map(({ series, y }) => {
      const shares = y.slice(0, shown);
      return { mark: "step", series, x: [0, ...shares.keys()], y: [0, ...shares] };
    }),
  };
  return [figure];
}

/** Each different layout that the schemes start with, over the first arrivals of the first episode. */
async function patternFigures(scenario: BeamScenario): Promise<Figure[]> {
  const drawn = new Map<string, Figure>();
  for (const use of usesOf(scenario)) {
    const { type, label, scheme, setting } = use;
    if (!(type.layoutsDeg || type.firstAction) || drawn.size === DRAWN_LAYOUTS) continue;
    await withRadio(radioSettings(setting), async (radio) => {
      const cell = cellOf(radio, use);
      cell.reset(0, { seed: setting.seed, replication: 0 });
      const layouts = type.layoutsDeg?.(use) ?? [
        cell.edgesOf(0, type.firstAction!(new Station(cell), scheme)),
      ];
      for (const [i, edgesDeg] of layouts.entries()) {
        if (drawn.has(String(edgesDeg)) || drawn.size === DRAWN_LAYOUTS) continue;
        drawn.set(String(edgesDeg), {
          ...patternFigure(edgesDeg, scenario.cell, cell.episodes[0].devices(DRAWN_DEVICES)),
          id: `beam-patterns-${drawn.size + 1}`,
          title: `Beam patterns: ${label}${layouts.length > 1 ? `, layout ${i + 1}` : ""}`,
        });
      }
    });
  }
  return [...drawn.values()];
}

export async function beamFigures(scenario: BeamScenario, rows: Row[]): Promise<Figure[]> {
  const uses = rows.map((row) => ({ ...useOf(scenario, row.scheme), row }));
  const ofSchemes = schemeTypes.flatMap((type) => {
    const own = uses.filter((use) => use.type === type);
    return own.length > 0 ? (type.figures?.(own) ?? []) : [];
  });
  return [...delayFigures(rows), ...ofSchemes, ...(await patternFigures(scenario))];
}
