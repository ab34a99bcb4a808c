import type * as z from "zod";
import { real } from "../../model/keys.ts";
import { plannerKeys } from "../../radio/keys.ts";
import type { Episode } from "../episode.ts";
import { schemeSchema, type Controller, type SchemeType, type Use } from "../scheme.ts";

const schema = schemeSchema("adaptive", "Edges planned from the backlog in each sector, with no training", {
  ...plannerKeys,
  replanShare: real(0.5, [0, 1], "Plan again once the backlog is down to this share of the last plan's"),
});

function controller(
  episode: Episode,
  { scheme, setting: { cell, traffic } }: Use<z.output<typeof schema>>,
): Controller {
  const planner = episode.radio.planner(cell.beams, cell.preambles, scheme);
  let layout = 0;
  let planned = 0;
  return () => {
    if (episode.slot < traffic.arrivalSlots || episode.waiting <= scheme.replanShare * planned) {
      layout = episode.engine.wasm.planLayout(planner, episode.backlogAddress);
      planned = episode.waiting;
    }
    return layout;
  };
}

export const adaptiveScheme: SchemeType<typeof schema> = {
  schema,
  controller,
  firstLayouts: (episode, use) => [[...episode.radio.edges(controller(episode, use)())]],
};
