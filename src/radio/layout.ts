import * as z from "zod";
import { MAX_BEAMS, edgesFault } from "../kernels/edges.ts";

export { MAX_BEAMS };

/** A layout in a scenario: rising edges in degrees. Beam i spans from edge i to the next, and the last closes the circle. */
export const edgesType = z
  .array(z.number())
  .min(1)
  .max(MAX_BEAMS)
  .superRefine((edgesDeg, context) => {
    const message = edgesFault(edgesDeg);
    if (message) context.addIssue({ code: "custom", message, input: edgesDeg });
  });

/** Equal beams, with beam 0 centred on 0°. */
export function equalEdges(beams: number): number[] {
  return Array.from({ length: beams }, (_, i) => ((i - 0.5) * 360) / beams);
}
