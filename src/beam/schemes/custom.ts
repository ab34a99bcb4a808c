import { InputError, quote } from "../../base/errors.ts";
import { edgesFault } from "../../kernels/edges.ts";
import type { Random } from "../../kernels/random.ts";
import { moduleKey } from "../../model/keys.ts";
import type { BeamReception } from "../cells.ts";
import { schemeSchema, seesKey, type SchemeType } from "../scheme.ts";
import type { Station } from "../station.ts";

export interface SlotInfo {
  /** Counts from 0 in each episode. */
  slot: number;
  /** The scenario's `cell.beams` and `cell.preambles`. A controller may use any number of beams. */
  beams: number;
  preambles: number;
  /** The controller's own stream, which starts afresh in each episode. */
  readonly random: Random;
  /** With `sees: receiver`, what each beam decoded and heard in the last slot. Otherwise, and in slot 0, null. */
  readonly reception: BeamReception | null;
}

/** From the waiting devices in each sector, true or estimated, to the slot's layout: rising edges in degrees. */
export type BeamController = (backlog: number[], info: SlotInfo) => ArrayLike<number>;

/** One object serves every slot. An object literal with getters is slow to update. */
class Info implements SlotInfo {
  /** They are each object's own, so that `{ ...info }` keeps them. */
  private static readonly getters: PropertyDescriptorMap & ThisType<Info> = {
    random: {
      enumerable: true,
      get() {
        return (this.#random ??= this.#station.createRandom());
      },
    },
    reception: {
      enumerable: true,
      get() {
        return this.#station.reception;
      },
    },
  };

  slot = 0;
  readonly beams: number;
  readonly preambles: number;
  declare readonly random: Random;
  declare readonly reception: BeamReception | null;
  readonly #station: Station;
  #random: Random | undefined;

  constructor(station: Station) {
    this.beams = station.beams;
    this.preambles = station.preambles;
    this.#station = station;
    Object.defineProperties(this, Info.getters);
  }

  update(): void {
    this.slot = this.#station.slot;
    if (this.slot === 0) this.#random = undefined;
  }
}

const schema = schemeSchema("custom", "Your own function from the backlog to a layout", {
  module: moduleKey<BeamController>("A JavaScript file whose default export is the function"),
  sees: seesKey,
});

export const customScheme: SchemeType<typeof schema> = {
  schema,
  sees: ({ scheme }) => scheme.sees,
  async controller(station, { label, scheme, context }) {
    const choose = await context.load(scheme.module);
    const { observation } = station;
    const backlog = Array.from(observation, () => 0);
    const info = new Info(station);
    return () => {
      info.update();
      // Filling one list and copying it is several times as fast as building a new one.
      for (let j = 0; j < backlog.length; j++) backlog[j] = observation[j];
      const edgesDeg = choose(backlog.slice(), info);
      const fault = edgesFault(edgesDeg);
      if (!fault) return station.steer(edgesDeg);
      const message = `returned ${quote(edgesDeg)} for the backlog ${quote(backlog)}: ${fault}`;
      throw new InputError(message, `schemes.${label}.module`);
    };
  },
};
