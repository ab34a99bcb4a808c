import { InputError, quote } from "../../base/errors.ts";
import { edgesFault } from "../../kernels/edges.ts";
import type { Random } from "../../kernels/random.ts";
import { moduleKey } from "../../model/keys.ts";
import { schemeSchema, type SchemeType } from "../scheme.ts";
import { listOf } from "../station.ts";

export interface SlotInfo {
  /** Counts from 0 in each episode. */
  slot: number;
  /** The scenario's `cell.beams` and `cell.preambles`. A controller may use any number of beams. */
  beams: number;
  preambles: number;
  /** The controller's own stream, which starts afresh in each episode. */
  readonly random: Random;
}

/** From the waiting devices in each sector to the slot's layout: rising edges in degrees. */
export type BeamController = (backlog: number[], info: SlotInfo) => ArrayLike<number>;

const schema = schemeSchema("custom", "Your own function from the backlog to a layout", {
  module: moduleKey<BeamController>("A JavaScript file whose default export is the function"),
});

export const customScheme: SchemeType<typeof schema> = {
  schema,
  sees: () => "backlog",
  async controller(station, { label, scheme, context }) {
    const choose = await context.load(scheme.module);
    let random: Random | undefined;
    const info = {
      slot: 0,
      beams: station.beams,
      preambles: station.preambles,
      get random(): Random {
        return (random ??= station.createRandom());
      },
    };
    return () => {
      if (station.slot === 0) random = undefined;
      info.slot = station.slot;
      const edgesDeg = choose(listOf(station.observation), info);
      const fault = edgesFault(edgesDeg);
      if (!fault) return station.steer(edgesDeg);
      const message = `returned ${quote(edgesDeg)} for the backlog ${quote(listOf(station.observation))}: ${fault}`;
      throw new InputError(message, `schemes.${label}.module`);
    };
  },
};
