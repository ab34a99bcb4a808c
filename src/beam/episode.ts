import { MAX_BEAMS } from "../kernels/edges.ts";
import type { Layout, Radio } from "../radio/radio.ts";
import type { Engine } from "../wasm/engine.ts";
import { pow } from "../wasm/math.ts";
import type { Handle } from "../wasm/module.ts";
import { meanDevices, sectorRates, type Setting } from "./setting.ts";

/** What an observation holds: the true backlog, which is an oracle, or an estimate from each slot's reception. */
export type Sees = "backlog" | "receiver";

/** Every device that has arrived, in order of arrival. */
export interface Devices {
  /** Anticlockwise from the centre of sector 0. */
  angleDeg: Float32Array;
  distanceKm: Float32Array;
  /** Slots count from 0. */
  arrivalSlot: Int32Array;
  /** -1 for a device that still waits. */
  servedSlot: Int32Array;
}

/** Algorithm 1, a slot at a time. It lives in an engine's memory, and serves for any number of episodes. */
export class Episode {
  readonly sectors: number;
  readonly handle: Handle<"Episode">;
  private readonly engine: Engine;
  private readonly backlogWindow: () => Int32Array;
  private readonly estimateWindow: () => Float32Array;
  private readonly steeredWindow: () => Float64Array;

  seed = 0;
  replication = 0;
  /** Slots played so far. */
  slot = 0;
  arrived = 0;
  /** Devices that will send in the next slot. */
  waiting = 0;
  /** Arrivals are over, and the backlog is at most `stopBacklog`. Also true before the first episode. */
  terminated = true;
  /** It reached `maxSlots` instead, or was jammed. */
  truncated = false;
  /** Too few of its last `jam.attempts` attempts succeeded. */
  jammed = false;
  /** The hot sector in the first slot. */
  hotspot = 0;
  /** How many edges `steer` was last given. */
  steeredBeams = 0;

  private failures = 0;
  /** Since the last test for a jam. */
  private attempts = 0;
  private successes = 0;

  /** `sibling` is an episode of the same radio and setting, with which it shares working memory. */
  constructor(
    private readonly radio: Radio,
    private readonly setting: Setting,
    private readonly sees: Sees | undefined,
    sibling?: Episode,
  ) {
    const { engine, sectors } = radio;
    const { traffic, maxSlots } = setting;
    const settings = engine.create("EpisodeSettings", {
      estimator: sees === "receiver" ? radio.estimator() : 0,
      rates: Float64Array.from(sectorRates(traffic)),
      maxSlots,
      tracksBacklog: sees === "backlog",
    });
    // A Poisson count passes this with a chance below 1e-30.
    const mean = meanDevices(traffic);
    const capacity = Math.ceil(mean + 12 * Math.sqrt(mean) + 64);
    this.engine = engine;
    this.sectors = sectors;
    this.handle = engine.wasm.createEpisode(
      radio.cell,
      radio.receiver,
      capacity,
      settings,
      sibling?.handle ?? 0,
    );
    const { backlog, estimate, steeredDeg } = engine.read("Episode", this.handle);
    this.backlogWindow = engine.window(Int32Array, backlog, sectors);
    this.estimateWindow = engine.window(Float32Array, engine.get("Estimate", estimate, "waiting"), sectors);
    this.steeredWindow = engine.window(Float64Array, steeredDeg, MAX_BEAMS);
  }

  /** Starts the episode at this address of the random streams; `purpose` comes from `purposeOf`. */
  reset(seed: number, replication: number, purpose: number): void {
    const drawn = this.engine.wasm.beginEpisode(this.handle, seed, replication, purpose);
    const { hotspot, sectorRates } = this.setting.traffic;
    this.hotspot = sectorRates ? 0 : hotspot === "random" ? drawn : hotspot;
    this.seed = seed;
    this.replication = replication;
    this.slot = this.arrived = this.waiting = this.failures = this.attempts = this.successes = 0;
    this.terminated = this.truncated = this.jammed = false;
    this.admit();
  }

  /** Plays a slot with a layout of `radio`, or else the steered one, and admits the next slot's arrivals. Returns how many senders failed. */
  step(layout: Layout | undefined): number {
    const { engine, handle, radio, steeredBeams } = this;
    const { traffic, stopBacklog, maxSlots, jam } = this.setting;
    const failed =
      layout === undefined
        ? engine.wasm.contendSteered(handle, radio.recentLayouts(steeredBeams), steeredBeams)
        : engine.wasm.contendSlot(handle, layout);
    this.slot++;
    this.attempts += this.waiting;
    this.successes += this.waiting - failed;
    this.waiting = failed;
    this.failures += failed;
    const arriving = this.slot < traffic.arrivalSlots;
    this.terminated = !arriving && failed <= stopBacklog;
    if (this.terminated) return failed;
    if (this.attempts >= jam.attempts) {
      this.jammed = this.successes < jam.successShare * this.attempts;
      this.attempts = this.successes = 0;
    }
    this.truncated = this.jammed || this.slot >= maxSlots;
    if (arriving && !this.truncated) this.admit();
    return failed;
  }

  get done(): boolean {
    return this.terminated || this.truncated;
  }

  /** The devices that a truncated episode would still have had to serve. */
  get cutOff(): number {
    return this.truncated ? Math.max(0, this.waiting - this.setting.stopBacklog) : 0;
  }

  /** Eq. 11 so far. An episode that has served nobody divides by 1. */
  get meanDelaySlots(): number {
    return this.failures / Math.max(1, this.arrived - this.waiting);
  }

  /** Waiting devices by sector. A window on the module's memory, good until the next slot. */
  get backlog(): Int32Array {
    this.engine.wasm.updateBacklog(this.handle);
    return this.backlogWindow();
  }

  /** Writes what it `sees` of each sector. */
  observe(observations: Float64Array, first: number): void {
    const { sectors } = this;
    if (this.sees === "backlog") {
      const backlog = this.backlogWindow();
      for (let j = 0; j < sectors; j++) observations[first + j] = backlog[j];
    } else {
      const estimate = this.estimateWindow();
      for (let j = 0; j < sectors; j++) observations[first + j] = estimate[j];
    }
  }

  /** Keeps valid edges for `step`. */
  steer(edgesDeg: ArrayLike<number>): void {
    const steeredDeg = this.steeredWindow();
    const beams = (this.steeredBeams = edgesDeg.length);
    for (let b = 0; b < beams; b++) steeredDeg[b] = edgesDeg[b];
  }

  get steeredDeg(): Float64Array {
    return this.steeredWindow().subarray(0, this.steeredBeams);
  }

  /** Where it sees the receiver: the last slot's counts at each of its beams. */
  counts(beams: number): { decoded: Int32Array; heard: Int32Array } {
    const { engine } = this;
    const { decoded, heard } = engine.read("Reception", engine.get("Episode", this.handle, "reception"));
    return { decoded: engine.view(Int32Array, decoded, beams), heard: engine.view(Int32Array, heard, beams) };
  }

  /** A whole number below `bound`, from a stream that is the scheme's alone. */
  choose(bound: number): number {
    return this.engine.wasm.drawChoice(this.handle, bound);
  }

  /** All the devices, or an even sample of at most `most`. */
  devices(most = Infinity): Devices {
    const { engine, handle, arrived } = this;
    const { radiusKm, pathLossExponent } = this.setting.cell;
    const { pathGain, homeDirection, arrivalSlot } = engine.read("Episode", handle);
    const antenna = engine.read("Antenna", engine.get("Cell", this.radio.cell, "antenna"));
    const stride = Math.max(1, Math.ceil(arrived / most));
    const sampled = (_: number, device: number): boolean => device % stride === 0;
    return engine.scoped(() => {
      const servedSlot = engine.reserve(Int32Array, arrived);
      engine.wasm.fillServedSlots(servedSlot, handle);
      const gains = engine.view(Float32Array, pathGain, arrived).filter(sampled);
      const directions = engine.view(Int32Array, homeDirection, arrived).filter(sampled);
      const turns = engine.view(Float32Array, antenna.turns, antenna.directions);
      return {
        distanceKm: gains.map((gain) => radiusKm * pow(gain, -1 / pathLossExponent)),
        angleDeg: Float32Array.from(directions, (direction) => 360 * turns[direction]),
        arrivalSlot: engine.view(Int32Array, arrivalSlot, arrived).filter(sampled),
        servedSlot: engine.view(Int32Array, servedSlot, arrived).filter(sampled),
      };
    });
  }

  private admit(): void {
    const turned = this.hotspot + (this.setting.traffic.driftDegPerSlot * this.slot * this.sectors) / 360;
    const count = this.engine.wasm.admitArrivals(this.handle, turned);
    this.arrived += count;
    this.waiting += count;
  }
}
