import * as z from "zod";
import { InputError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { flag, group, key, real, replicationsKey, schemesKey, seedKey, whole } from "../model/keys.ts";
import {
  MAX_PREAMBLES,
  checkLink,
  linkKeys,
  plannerKeys,
  receiverKey,
  receiverOverrideKey,
} from "../radio/keys.ts";
import { MAX_BEAMS, edgesType } from "../radio/layout.ts";
import { barringKey } from "./barring.ts";
import { checkTraffic, periodS, trafficKey } from "./traffic.ts";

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
  traffic: trafficKey,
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
export type Procedure = z.output<typeof procedure>;

export function checkScenario({ traffic, rach, cell, schemes }: RachScenario): void {
  checkTraffic(traffic, "traffic");
  checkLink(cell);
  const occasions = Math.ceil((1000 * periodS(traffic)) / rach.occasionMs);
  for (const [label, { barring }] of Object.entries(schemes)) {
    if (barring.type !== "custom" || occasions <= LIMITS.ruleCalls) continue;
    const message = `would be called at ${occasions} occasions in each replication, but at most ${LIMITS.ruleCalls} are allowed`;
    throw new InputError(message, `schemes.${label}.barring.module`);
  }
}
