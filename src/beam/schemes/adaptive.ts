import * as z from "zod";
import { key, real, whole } from "../../model/keys.ts";
import { plannerKeys } from "../../radio/keys.ts";
import { STEERED } from "../cells.ts";
import { schemeSchema, seesKey, type Controller, type SchemeType } from "../scheme.ts";
import type { Station } from "../station.ts";

const schema = schemeSchema("adaptive", "Edges planned from the backlog in each sector, with no training", {
  sees: seesKey,
  ...plannerKeys,
  stagger: key(
    z.boolean().optional(),
    "Alternate between two plans with different edges; left out, it is on with sees: receiver",
  ),
  replanShare: real(0.5, [0, 1], "Plan again once the backlog is down to this share of the last plan's"),
  replanAttempts: whole(
    400,
    [1, 1e9],
    "Also plan again after this many attempts, since a heavy load shifts before it halves",
  ),
});

type Scheme = z.output<typeof schema>;

/** Staggered plans lie on a grid this much finer than `gridPoints`. */
const STAGGERED_GRID = 1.25;
/** Up to this many elements, one more is worth the wider neighbour that it costs. */
const FEW_ELEMENTS = 4;
/** Shares of a beam's width. */
const MOST_NARROWING = 0.25;
const NARROWING_STEP = 0.005;

/**
 * For the slot before anything has been heard. An edge through a hot sector lets two beams serve it, so the edges
 * start from the centre of sector 0. Every other beam is narrowed to gain an element, if its neighbour loses none.
 */
function blindEdges({ radio, beams }: Station): number[] {
  const widthDeg = 360 / beams;
  const elements = radio.elementsFor(widthDeg);
  const keepsElements = (change: number): boolean => radio.elementsFor(widthDeg * (1 + change)) === elements;
  let narrowing = 0;
  while (narrowing < MOST_NARROWING && keepsElements(-narrowing)) narrowing += NARROWING_STEP;
  const helps =
    beams > 1 && elements <= FEW_ELEMENTS && narrowing < MOST_NARROWING && keepsElements(narrowing);
  const shift = helps ? narrowing / 2 : 0;
  return Array.from({ length: beams }, (_, b) => widthDeg * (b % 2 === 0 ? b + shift : b - shift));
}

/** A planner, and its last plan. */
interface Plan {
  renew(): void;
  edgesDeg(): Float64Array;
}

/**
 * The plans to play in turn. A device near an edge is weak and tends to be left waiting, so staggered plans pin their
 * edge half a step to either side of the busiest sector's centre.
 */
function plansOf({ radio, beams, preambles, observation }: Station, scheme: Scheme): Plan[] {
  const { engine, sectors } = radio;
  const staggered = scheme.stagger ?? scheme.sees === "receiver";
  const keys = { ...scheme, gridPoints: scheme.gridPoints * (staggered ? STAGGERED_GRID : 1) };
  return (staggered ? [-0.5, 0.5] : [0]).map((offsetSteps) => {
    const planner = radio.planner(beams, preambles, keys, offsetSteps);
    const backlogWindow = engine.window(Float32Array, engine.get("Planner", planner, "backlog"), sectors);
    return {
      renew() {
        const backlog = backlogWindow();
        for (let j = 0; j < sectors; j++) backlog[j] = observation[j];
        engine.wasm.planEdges(planner);
      },
      edgesDeg: engine.window(Float64Array, engine.get("Planner", planner, "edgesDeg"), beams),
    };
  });
}

function controller(station: Station, { scheme }: { scheme: Scheme }): Controller {
  const { observation } = station;
  const { sectors } = station.radio;
  const { replanShare, replanAttempts } = scheme;
  const plans = plansOf(station, scheme);
  const blindDeg = Float64Array.from(blindEdges(station));
  const firstPlannedSlot = scheme.sees === "receiver" ? 1 : 0;
  /** The observation at the last plan. */
  const planned = new Float64Array(sectors);
  let attempts = 0;
  return () => {
    const { slot } = station;
    if (slot < firstPlannedSlot) return station.steer(blindDeg);
    let waiting = 0;
    let before = 0;
    // An estimate may also rise, or move between sectors.
    let moved = 0;
    for (let j = 0; j < sectors; j++) {
      waiting += observation[j];
      before += planned[j];
      moved += Math.abs(observation[j] - planned[j]);
    }
    const stale = before - moved <= replanShare * before || attempts >= replanAttempts;
    if (stale || slot === firstPlannedSlot || station.hasArrivals) {
      for (const plan of plans) plan.renew();
      for (let j = 0; j < sectors; j++) planned[j] = observation[j];
      attempts = waiting;
    } else {
      attempts += waiting;
      if (plans.length === 1) return STEERED;
    }
    return station.steer(plans[slot % plans.length].edgesDeg());
  };
}

export const adaptiveScheme: SchemeType<typeof schema> = {
  schema,
  sees: ({ scheme }) => scheme.sees,
  controller,
  firstAction: (station, scheme) => controller(station, { scheme })(),
};
