import * as z from "zod";
import { InputError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { auto, flag, group, key, real, replicationsKey, schemesKey, seedKey, whole } from "../model/keys.ts";
import {
  MAX_PREAMBLES,
  MAX_SECTORS,
  checkLink,
  linkKeys,
  plannerKeys,
  receiverKey,
  receiverOverrideKey,
} from "../radio/keys.ts";
import { MAX_BEAMS, edgesType } from "../radio/layout.ts";
import { barringKey } from "./barring.ts";
import { MAX_PERIOD_S, periodS } from "./traffic.ts";

/** A custom rule is called at every occasion, however empty. */
const MAX_RULE_CALLS = 1e9;

const traffic = group(
  {
    devices: whole(30_000, [0, LIMITS.devices], "Devices, each of which activates once", "devices"),
    shape: key(
      z.enum(["beta", "uniform", "burst"]).default("beta"),
      "How activations spread over the period",
    ),
    periodS: auto(
      z.number().min(0).max(MAX_PERIOD_S),
      "The period; auto is 10 for beta and 60 for uniform",
      "s",
    ),
    alpha: real(3, [1, 100], "First parameter of the Beta shape"),
    beta: real(4, [1, 100], "Second parameter of the Beta shape"),
    file: key(
      z.array(z.number()).max(LIMITS.devices).optional(),
      "A CSV file of activation times, in seconds or as ISO timestamps",
      {
        unit: "s",
        replaces: ["devices", "shape", "periodS", "alpha", "beta"],
        read: async (source) =>
          (await import("./arrivals-file.ts")).readArrivals(await source.text(), source.name),
      },
    ),
    sectorShares: key(
      z.array(z.number().min(0).max(1e9)).min(1).max(MAX_SECTORS).default([1, 1, 1, 1, 1, 1]),
      "Relative numbers of devices in equal sectors, sector 0 centred on 0 degrees",
    ),
  },
  "Who activates, when and where",
);

const procedure = group(
  {
    occasionMs: whole(5, [1, 10_240], "Time between random-access occasions", "ms"),
    preambles: whole(54, [1, MAX_PREAMBLES], "Preambles at each occasion"),
    maxTransmissions: whole(10, [1, 200], "A device gives up after sending this many preambles"),
    detectionExponent: real(
      1,
      [0, 100],
      "The i-th transmission is detected with probability 1 - exp(-i times this)",
    ),
    backoffMs: whole(20, [0, 600_000], "A failed device waits a uniform time up to this", "ms"),
    responseDelayMs: whole(3, [0, 1000], "From the preamble to the response window", "ms"),
    responseWindowMs: whole(
      5,
      [1, 1000],
      "Length of the response window, with one response in each millisecond",
      "ms",
    ),
    grantsPerResponse: whole(3, [1, MAX_PREAMBLES], "Uplink grants in one response"),
    msg3DelayMs: whole(5, [0, 1000], "From the response to Msg3", "ms"),
    msg4DelayMs: whole(6, [0, 1000], "From Msg3 to the end of Msg4, with no repeat", "ms"),
    repeatProbability: real(0.1, [0, 1], "Chance that a transmission of Msg3 or Msg4 must be repeated"),
    harqTransmissions: whole(5, [1, 32], "Most transmissions of each of Msg3 and Msg4"),
    msg3RepeatMs: whole(8, [0, 1000], "Time that each repeat of Msg3 adds", "ms"),
    msg4RepeatMs: whole(5, [0, 1000], "Time that each repeat of Msg4 adds", "ms"),
    contentionTimerMs: whole(48, [1, 10_240], "How long after Msg3 a device waits for Msg4", "ms"),
  },
  "The four-step LTE procedure; the defaults are those of 3GPP TR 37.868",
);

const beamCount = z.number().int().min(1).max(MAX_BEAMS);

const scheme = z.strictObject({
  barring: barringKey,
  lateCollisions: flag(
    false,
    "Collided preambles are detected too, and collide at Msg3; always so with beams",
  ),
  beams: key(
    z.union([beamCount, edgesType, z.literal("adaptive")]).optional(),
    'The radio receiver at Msg3: a number of equal beams, a list of edges in degrees, or "adaptive"',
  ),
  receiver: receiverOverrideKey,
});

export const scenarioSchema = z.strictObject({
  model: key(z.literal("rach"), "The LTE random-access procedure of 3GPP TR 37.868, in milliseconds"),
  seed: seedKey,
  replications: replicationsKey(20, "Independent activations of all devices"),
  traffic,
  rach: procedure,
  cell: group(
    linkKeys({ radiusKm: 2, shadowingDb: 0, fixedShadowingDb: 8 }),
    "The link budget of schemes with beams",
  ),
  receiver: receiverKey,
  planner: group(
    {
      beams: whole(6, [1, MAX_BEAMS], "Beams to place"),
      replanTransmissions: whole(1000, [1, 1e6], "Preambles sent between one plan and the next"),
      ...plannerKeys,
    },
    "How schemes with adaptive beams place them",
  ),
  deadlineMs: real(1000, [0, 1e12], "A device that connects within this delay is on time", "ms"),
  connectedShare: real(0.99, [0.001, 1], "The share of all devices whose connection timeToConnectS marks"),
  cutoffS: real(86_400, [0, 1e6], "A replication stops this long after the last activation", "s"),
  schemes: schemesKey(scheme, {
    plain: {},
    acb: { barring: { type: "fixed" } },
    adaptive: { barring: { type: "estimated", load: "auto" } },
    beams: { beams: 6 },
  }),
});

export type RachScenario = z.output<typeof scenarioSchema>;
export type Scheme = z.output<typeof scheme>;
export type Traffic = z.output<typeof traffic>;
export type Procedure = z.output<typeof procedure>;

export function checkScenario({ traffic, rach, cell, schemes }: RachScenario): void {
  if (traffic.sectorShares.every((share) => share === 0)) {
    throw new InputError("are all 0, but at least one must be above 0", "traffic.sectorShares");
  }
  const period = periodS(traffic);
  if (period > MAX_PERIOD_S) {
    throw new InputError(`spans ${period} s, but may span at most ${MAX_PERIOD_S}`, "traffic.file");
  }
  checkLink(cell);
  const occasions = Math.ceil((1000 * period) / rach.occasionMs);
  for (const [label, { barring }] of Object.entries(schemes)) {
    if (barring.type !== "custom" || occasions <= MAX_RULE_CALLS) continue;
    const message = `would be called at ${occasions} occasions in each replication, but at most ${MAX_RULE_CALLS} are allowed`;
    throw new InputError(message, `schemes.${label}.barring.module`);
  }
}
