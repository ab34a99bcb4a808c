// Every kind of `control`: a base station that sets the backoff and the barring as it goes, by the standard's signals alone.
import * as z from "zod";
import { InputError } from "../../base/errors.ts";
import { key } from "../../model/keys.ts";
import { STANDARD_NAMES } from "../network/parameters.ts";
import type { Plan } from "../plan.ts";
import { customSchema } from "./custom.ts";
import { actionsOf } from "./ddqn/actions.ts";
import { ddqnSchema } from "./ddqn/keys.ts";
import { feedbackSchema } from "./feedback.ts";
import { leastUpdateMs, stationOf } from "./station.ts";

const none = key(z.strictObject({ type: z.literal("none") }), "The settings stay as they are");

export const controlKey = key(
  z.discriminatedUnion("type", [none, feedbackSchema, ddqnSchema, customSchema]).optional(),
  "A controller that sets the backoff and the barring as it goes, starting from the scheme's own",
);

export type Control = Exclude<z.output<typeof controlKey>, { type: "none" } | undefined>;

/** A scheme's control, if it has any. */
export function controlOf({ control }: { control?: z.output<typeof controlKey> }): Control | undefined {
  return control?.type === "none" ? undefined : control;
}

/** Whether the scheme's own backoff is ever signalled. Other controllers pick one before the first device wakes. */
export const keepsBackoff = (control: Control | undefined): boolean =>
  !control || (control.type === "custom" && !control.actions);

/** Whether the scheme's own barring is ever in force. The first pick from a list of actions takes its place. */
export const keepsBarring = (control: Control | undefined): boolean =>
  keepsBackoff(control) || control?.type === "feedback";

/** `path` is that of the scheme. */
export function checkControl(control: Control, plan: Plan, path: string): void {
  const station = stationOf(plan, control);
  const { signal, updateMs } = station;
  const leastMs = leastUpdateMs(plan, signal);
  const { type } = plan.barring;
  if (leastMs === undefined) {
    throw new InputError(
      `is factor, but ${STANDARD_NAMES[plan.standard]} bars only by classes`,
      `${path}.control.signal`,
    );
  }
  if (updateMs % leastMs !== 0) {
    throw new InputError(
      `is ${updateMs}, but this cell can change its barring only in steps of ${leastMs} ms`,
      `${path}.control.updateMs`,
    );
  }
  if (control.type === "custom" && control.actions)
    actionsOf(control.actions, station, `${path}.control.actions`);
  if (type !== "none" && !(type === "fixed" && signal === "factor")) {
    const allowed = signal === "factor" ? "none or fixed" : "none";
    throw new InputError(
      `is ${type}, but a controller that bars by ${signal} can only start from ${allowed}`,
      `${path}.barring.type`,
    );
  }
}
