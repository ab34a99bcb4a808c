// The capture margin c, as the reports show it. Where a sector decoded one device while another that is measured there
// is known to have sent, capture happened, and the first one's lead is at least c.
import * as z from "zod";

export const LEAD_BIN_DB = 0.25;
export const LEAD_BINS = 240;

/** Over the frames so far, what measured links met in the slots that they shared with another sender. */
export const captureCountSchema = z.strictObject({
  /** A histogram of the leads of the devices decoded over them, from 0 dB. */
  leads: z.array(z.number().int().min(0)).length(LEAD_BINS),
  collisions: z.number().int().min(0),
});

export type CaptureCount = z.output<typeof captureCountSchema>;

export function emptyCaptureCount(): CaptureCount {
  return { leads: Array<number>(LEAD_BINS).fill(0), collisions: 0 };
}

/** With fewer captures than this to a collision, they are taken for faulty reports. */
const LEAST_CAPTURES = 0.001;
/** This share of the smallest leads is passed over, so that a faulty report cannot set the margin. */
const OUTLYING_SHARE = 0.01;
/** The least of n leads exceeds c by less than this over n, 19 times in 20, since leads spread over some 8 dB. */
const OVERSHOOT_DB = 24;

const total = (counts: number[]): number => counts.reduce((sum, count) => sum + count);

/** The least lead in dB, which c cannot be much above, or undefined where there is no capture. */
export function leastLeadDb({ leads, collisions }: CaptureCount): number | undefined {
  const captures = total(leads);
  if (captures <= LEAST_CAPTURES * collisions) return undefined;
  let below = 0;
  return LEAD_BIN_DB * leads.findIndex((count) => (below += count) > OUTLYING_SHARE * captures);
}

/** c in dB, or undefined where there is no capture. It errs low, which only leaves more links unknown. */
export function captureMarginDb(count: CaptureCount): number | undefined {
  const leastDb = leastLeadDb(count);
  if (leastDb === undefined) return undefined;
  return Math.max(0, leastDb - LEAD_BIN_DB * Math.ceil(OVERSHOOT_DB / total(count.leads) / LEAD_BIN_DB));
}
