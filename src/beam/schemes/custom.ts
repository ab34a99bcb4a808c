import { InputError, quote } from "../../base/errors.ts";
import { edgesFault } from "../../kernels/edges.ts";
import { createRandom, type Random } from "../../kernels/random.ts";
import { moduleKey } from "../../model/keys.ts";
import { schemeSchema, type SchemeType } from "../scheme.ts";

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
  async controller(episode, { label, scheme, setting, context }) {
    const choose = await context.load(scheme.module);
    let random: Random | undefined;
    const info = {
      slot: 0,
      beams: setting.cell.beams,
      preambles: setting.cell.preambles,
      get random(): Random {
        return (random ??= createRandom({
          seed: episode.seed,
          replication: episode.replication,
          stream: "controller",
        }));
      },
    };
    return () => {
      if (episode.slot === 0) random = undefined;
      info.slot = episode.slot;
      const edgesDeg = choose(episode.backlogList(), info);
      const fault = edgesFault(edgesDeg);
      if (!fault) return episode.steered(edgesDeg);
      const message = `returned ${quote(edgesDeg)} for the backlog ${quote(episode.backlogList())}: ${fault}`;
      throw new InputError(message, `schemes.${label}.module`);
    };
  },
};
