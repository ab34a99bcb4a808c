import type * as z from "zod";
import { real, whole } from "../../model/keys.ts";
import { plannerKeys } from "../../radio/keys.ts";
import type { Layout } from "../../radio/radio.ts";
import type { Episode } from "../episode.ts";
import { schemeSchema, type Controller, type SchemeType, type Use } from "../scheme.ts";

const schema = schemeSchema("adaptive", "Edges planned from the backlog in each sector, with no training", {
  ...plannerKeys,
  replanShare: real(0.5, [0, 1], "Plan again once the backlog is down to this share of the last plan's"),
  replanAttempts: whole(
    400,
    [1, 1e9],
    "Also plan again after this many attempts, since a heavy load shifts before it halves",
  ),
});

function controller(
  episode: Episode,
  { scheme, setting: { cell, traffic } }: Use<z.output<typeof schema>>,
): Controller {
  const planner = episode.radio.planner(cell.beams, cell.preambles, scheme);
  let layout: Layout;
  let planned = 0;
  let attempts = 0;
  return () => {
    const stale = episode.waiting <= scheme.replanShare * planned || attempts >= scheme.replanAttempts;
    if (stale || episode.slot < traffic.arrivalSlots) {
      layout = episode.plan(planner);
      planned = episode.waiting;
      attempts = 0;
    }
    attempts += episode.waiting;
    return layout;
  };
}

export const adaptiveScheme: SchemeType<typeof schema> = {
  schema,
  controller,
  firstLayouts: (episode, use) => [[...episode.radio.edges(controller(episode, use)())]],
};
