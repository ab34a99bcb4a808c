import type * as z from "zod";
import { InputError, quote } from "../base/errors.ts";
import { checkWhole } from "../kernels/arguments.ts";
import { edgesFault } from "../kernels/edges.ts";
import { parseKeys } from "../model/parse.ts";
import type { Layout } from "../radio/radio.ts";
import { Engine } from "../wasm/engine.ts";
import { Episode, type Devices } from "./episode.ts";
import { layoutsKey } from "./scheme.ts";
import { checkSetting, settingSchema } from "./setting.ts";

const optionsSchema = settingSchema.extend({ layoutsDeg: layoutsKey });

/** The keys of a beam scenario, without `model`, `replications` and `schemes`, and with the layouts to choose among. */
export type BeamEnvironmentOptions = z.input<typeof optionsSchema>;

/** An index into `layoutsDeg`, or any rising edges in degrees. */
export type BeamAction = number | ArrayLike<number>;

export interface BeamObservation {
  /** Waiting devices by sector. */
  observation: number[];
  info: {
    /** Slots played. */
    slot: number;
    arrived: number;
    served: number;
    /** Eq. 11 so far. */
    meanDelaySlots: number;
  };
}

export interface BeamStep extends BeamObservation {
  /** Minus the number of devices that sent and were not served. */
  reward: number;
  /** Arrivals are over, and the backlog is at most `stopBacklog`. */
  terminated: boolean;
  /** The episode reached `maxSlots` instead, or the cell was jammed. */
  truncated: boolean;
}

export interface BeamSnapshot {
  slot: number;
  /** The layout of the last slot; null before the first. */
  edgesDeg: number[] | null;
  devices: Devices;
}

/**
 * The cell as an environment in Gymnasium's manner. Episode n of a seed has the devices of replication n in `run()`.
 *
 * @example
 * const environment = new BeamEnvironment({ stopBacklog: 10 });
 * environment.reset(1);
 * let step;
 * do step = environment.step(0);
 * while (!step.terminated && !step.truncated);
 */
export class BeamEnvironment {
  /** Every option, with defaults filled in. */
  readonly options: z.output<typeof optionsSchema>;
  /** The number of layouts that an index can name. */
  readonly actions: number;
  /** The length of an observation. */
  readonly sectors: number;
  private readonly episode: Episode;
  private readonly layouts: Layout[];
  private started = false;
  private lastLayout: Layout | undefined;

  constructor(options: BeamEnvironmentOptions = {}) {
    this.options = parseKeys(optionsSchema, options);
    checkSetting(this.options);
    this.episode = new Episode(new Engine(), this.options);
    this.layouts = this.options.layoutsDeg.map((edgesDeg) => this.episode.radio.layout(edgesDeg));
    this.actions = this.layouts.length;
    this.sectors = this.episode.sectors;
  }

  /** Starts the next episode. With a seed it starts that seed's first, and with a `replication` that very one. */
  reset(seed?: number, { replication }: { replication?: number } = {}): BeamObservation {
    const { episode } = this;
    replication ??= this.started && seed === undefined ? episode.replication + 1 : 0;
    seed ??= this.started ? episode.seed : this.options.seed;
    checkWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
    checkWhole("replication", replication, 0, 2 ** 32 - 1);
    episode.reset(replication, undefined, seed);
    this.started = true;
    this.lastLayout = undefined;
    return this.observe();
  }

  step(action: BeamAction): BeamStep {
    const { episode } = this;
    if (!this.started || episode.done) throw new InputError("no episode is under way; call reset() first");
    this.lastLayout = this.layoutOf(action);
    const reward = 0 - episode.step(this.lastLayout);
    const { observation, info } = this.observe();
    return { observation, reward, terminated: episode.terminated, truncated: episode.truncated, info };
  }

  /** A copy of every device and of the layout, for drawing. */
  snapshot(): BeamSnapshot {
    const { episode, lastLayout } = this;
    const edgesDeg = lastLayout === undefined ? null : [...episode.radio.edges(lastLayout)];
    return { slot: episode.slot, edgesDeg, devices: episode.devices() };
  }

  private layoutOf(action: BeamAction): Layout {
    if (typeof action === "number") {
      if (action in this.layouts) return this.layouts[action];
      throw new InputError(
        `is ${action}, but must be an index from 0 to ${this.actions - 1}, or a list of edges`,
        "action",
      );
    }
    const fault = edgesFault(action);
    if (fault) throw new InputError(`is ${quote(action)}: ${fault}`, "action");
    return this.episode.steered(action);
  }

  private observe(): BeamObservation {
    const { slot, arrived, waiting, meanDelaySlots } = this.episode;
    return {
      observation: this.episode.backlogList(),
      info: { slot, arrived, served: arrived - waiting, meanDelaySlots },
    };
  }
}
