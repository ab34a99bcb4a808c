import { type Prepared, trainPolicy } from "../../learn/preparation.ts";
import { encodingOf } from "../../learn/task.ts";
import type { Context } from "../../model/model.ts";
import { withRadio } from "../../radio/kept.ts";
import { BeamCells } from "../cells.ts";
import type { Use } from "../scheme.ts";
import { radioSettings } from "../setting.ts";
import type { DdqnScheme } from "./keys.ts";
import { backlogScaleOf, seesOf, trainingSetting } from "./state.ts";

export function trainLayouts(use: Use<DdqnScheme>, index: number, context: Context): Promise<Prepared> {
  const { scheme, setting } = use;
  const scale = backlogScaleOf(use);

  return withRadio(radioSettings(setting), async (radio) => {
    const { layoutsDeg } = scheme;
    const sees = seesOf(use);
    const environment = new BeamCells(radio, trainingSetting(use), { cells: 1, sees, layoutsDeg });
    const facts = {
      inputs: radio.sectors,
      sees,
      actions: layoutsDeg,
      inputScale: 1 / scale,
      valueScale: scale,
    };
    const task = { environment, encoding: encodingOf(facts), rewardScale: scale, seed: setting.seed };
    return trainPolicy({ settings: scheme, path: `schemes.${use.label}`, context }, task, facts, index);
  });
}
