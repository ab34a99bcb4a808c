import type * as z from "zod";
import { InputError, quote } from "../base/errors.ts";
import { checkWhole } from "../kernels/arguments.ts";
import { edgesFault } from "../kernels/edges.ts";
import { parseKeys } from "../model/parse.ts";
import { Radio } from "../radio/radio.ts";
import { Engine } from "../wasm/engine.ts";
import { BeamCells, type BeamReception, STEERED } from "./cells.ts";
import type { Devices, Episode } from "./episode.ts";
import { listOf } from "./list.ts";
import { layoutsKey, seesKey } from "./scheme.ts";
import { checkSetting, radioSettings, settingSchema } from "./setting.ts";

const optionsSchema = settingSchema.extend({ layoutsDeg: layoutsKey, sees: seesKey });

/** The keys of a beam scenario, without `model`, `replications` and `schemes`, and with `sees` and the layouts to choose among. */
export type BeamEnvironmentOptions = z.input<typeof optionsSchema>;

/** An index into `layoutsDeg`, or any rising edges in degrees. */
export type BeamAction = number | ArrayLike<number>;

export interface BeamObservation {
  /** Waiting devices by sector. With `sees: "receiver"` it is an estimate. */
  observation: number[];
  /** The truth, which a base station would not know. */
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
  /** With `sees: "receiver"`, what each beam decoded and heard. */
  reception?: BeamReception;
}

export interface BeamSnapshot {
  slot: number;
  /** The layout of the last slot; null before the first. */
  edgesDeg: number[] | null;
  devices: Devices;
}

/** Checks a user's options, and builds that many cells in an engine of their own. */
export function openBeamCells(
  given: BeamEnvironmentOptions,
  count: number,
): { options: z.output<typeof optionsSchema>; cells: BeamCells } {
  const options = parseKeys(optionsSchema, given);
  checkSetting(options);
  const radio = new Radio(new Engine(), radioSettings(options));
  const { sees, layoutsDeg } = options;
  return { options, cells: new BeamCells(radio, options, { cells: count, sees, layoutsDeg }) };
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
  private readonly cells: BeamCells;
  private readonly episode: Episode;
  private readonly action = new Int32Array(1);
  private started = false;

  constructor(options: BeamEnvironmentOptions = {}) {
    ({ options: this.options, cells: this.cells } = openBeamCells(options, 1));
    this.episode = this.cells.episodes[0];
    this.actions = this.options.layoutsDeg.length;
    this.sectors = this.episode.sectors;
  }

  /** Starts the next episode. With a seed it starts that seed's first, and with a `replication` that very one. */
  reset(seed?: number, { replication }: { replication?: number } = {}): BeamObservation {
    const { episode } = this;
    replication ??= this.started && seed === undefined ? episode.replication + 1 : 0;
    seed ??= this.started ? episode.seed : this.options.seed;
    checkWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
    checkWhole("replication", replication, 0, 2 ** 32 - 1);
    this.cells.reset(0, { seed, replication });
    this.started = true;
    return this.observe();
  }

  step(action: BeamAction): BeamStep {
    const { episode } = this;
    if (!this.started || episode.done) throw new InputError("no episode is under way; call reset() first");
    this.action[0] = this.actionOf(action);
    this.cells.step(this.action);
    const reward = this.cells.rewards[0];
    const { observation, info } = this.observe();
    const step = { observation, reward, terminated: episode.terminated, truncated: episode.truncated, info };
    const reception = this.cells.receptionOf(0);
    return reception ? Object.assign(step, { reception }) : step;
  }

  /** A copy of every device and of the layout, for drawing. */
  snapshot(): BeamSnapshot {
    const { episode } = this;
    const edgesDeg = episode.slot === 0 ? null : this.cells.edgesOf(0);
    return { slot: episode.slot, edgesDeg, devices: episode.devices() };
  }

  private actionOf(action: BeamAction): number {
    if (typeof action === "number") {
      if (Number.isInteger(action) && action >= 0 && action < this.actions) return action;
      throw new InputError(
        `is ${action}, but must be an index from 0 to ${this.actions - 1}, or a list of edges`,
        "action",
      );
    }
    const fault = edgesFault(action);
    if (fault) throw new InputError(`is ${quote(action)}: ${fault}`, "action");
    this.cells.steer(0, action);
    return STEERED;
  }

  private observe(): BeamObservation {
    const { slot, arrived, waiting, meanDelaySlots } = this.episode;
    return {
      observation: listOf(this.cells.observations),
      info: { slot, arrived, served: arrived - waiting, meanDelaySlots },
    };
  }
}
