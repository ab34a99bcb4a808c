import type * as z from "zod";
import { real, whole } from "../../model/keys.ts";
import { plannerKeys } from "../../radio/keys.ts";
import { STEERED } from "../cells.ts";
import { schemeSchema, type Controller, type SchemeType } from "../scheme.ts";
import { type Station, listOf } from "../station.ts";

const schema = schemeSchema("adaptive", "Edges planned from the backlog in each sector, with no training", {
  ...plannerKeys,
  replanShare: real(0.5, [0, 1], "Plan again once the backlog is down to this share of the last plan's"),
  replanAttempts: whole(
    400,
    [1, 1e9],
    "Also plan again after this many attempts, since a heavy load shifts before it halves",
  ),
});

type Scheme = z.output<typeof schema>;

/** A function that gives the edges for the station's observation, good until its next call. */
function plannerOf({ radio, beams, preambles, observation }: Station, scheme: Scheme): () => Float64Array {
  const { engine } = radio;
  const planner = radio.planner(beams, preambles, scheme);
  const backlog = engine.window(Float32Array, engine.get("Planner", planner, "backlog"), radio.sectors);
  const edgesDeg = engine.window(Float64Array, engine.get("Planner", planner, "edgesDeg"), beams);
  return () => {
    backlog().set(observation);
    engine.wasm.planEdges(planner);
    return edgesDeg();
  };
}

function controller(station: Station, { scheme }: { scheme: Scheme }): Controller {
  const { observation } = station;
  const plan = plannerOf(station, scheme);
  let planned = 0;
  let attempts = 0;
  return () => {
    let waiting = 0;
    for (let j = 0; j < observation.length; j++) waiting += observation[j];
    const stale = waiting <= scheme.replanShare * planned || attempts >= scheme.replanAttempts;
    if (stale || station.hasArrivals) {
      station.steer(plan());
      planned = waiting;
      attempts = 0;
    }
    attempts += waiting;
    return STEERED;
  };
}

export const adaptiveScheme: SchemeType<typeof schema> = {
  schema,
  sees: () => "backlog",
  controller,
  firstEdges: (station, scheme) => listOf(plannerOf(station, scheme)()),
};
