import { type Random, createRandom } from "../kernels/random.ts";
import type { Radio } from "../radio/radio.ts";
import { type BeamCells, type BeamReception, STEERED } from "./cells.ts";
import type { Episode } from "./episode.ts";

/** What a controller is given: its own base station, and its observation. It has no traffic and no devices. */
export class Station {
  readonly radio: Radio;
  /** The scenario's `cell.beams` and `cell.preambles`. */
  readonly beams: number;
  readonly preambles: number;
  /** Waiting devices by sector, as the scheme `sees` them. Each slot overwrites it. */
  readonly observation: Readonly<Float64Array>;
  private readonly episode: Episode;

  /** The station of an environment with one cell. */
  constructor(private readonly cells: BeamCells) {
    this.radio = cells.radio;
    this.beams = cells.setting.cell.beams;
    this.preambles = cells.setting.cell.preambles;
    this.observation = cells.observations;
    this.episode = cells.episodes[0];
  }

  /** Counts from 0 in each episode. */
  get slot(): number {
    return this.episode.slot;
  }

  /** Of the last slot, for a scheme that sees the receiver. */
  get reception(): BeamReception | null {
    return this.cells.receptionOf(0);
  }

  /** Whether devices arrived for this slot. Only a scheme that sees the backlog is told. */
  get hasArrivals(): boolean {
    return this.cells.sees === "backlog" && this.slot < this.cells.setting.traffic.arrivalSlots;
  }

  /** A whole number below `bound`, from a stream that is the scheme's alone. */
  choose(bound: number): number {
    return this.episode.choose(bound);
  }

  /** The start of this episode's stream for a user's function. */
  createRandom(): Random {
    const { seed, replication } = this.episode;
    return createRandom({ seed, replication, stream: "controller" });
  }

  /** The action that plays these valid edges, until the next call. */
  steer(edgesDeg: ArrayLike<number>): number {
    this.cells.steer(0, edgesDeg);
    return STEERED;
  }
}
