import type { Figure } from "../model/figure.ts";
import type { Row } from "../model/model.ts";
import { useOf, type BeamScenario } from "./scenario.ts";
import { schemeTypes } from "./schemes/index.ts";

export function beamFigures(scenario: BeamScenario, rows: Row[]): Figure[] {
  return schemeTypes.flatMap((type) => {
    const own = rows
      .map((row) => ({ ...useOf(scenario, row.scheme), row }))
      .filter((use) => use.type === type);
    return own.length > 0 ? (type.figures?.(own) ?? []) : [];
  });
}
