import type { Layout, Radio } from "../radio/radio.ts";
import type { Engine } from "../wasm/engine.ts";
import { pow } from "../wasm/math.ts";
import type { Handle } from "../wasm/module.ts";
import { meanDevices, sectorRates, type Setting } from "./setting.ts";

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

  seed = 0;
  replication = 0;
  /** Slots played so far. */
  slot = 0;
  arrived = 0;
  /** Devices that will send in the next slot. */
  waiting = 0;
  /** Arrivals are over, and the backlog is at most `stopBacklog`. */
  terminated = false;
  /** It reached `maxSlots` instead, or was jammed. */
  truncated = false;
  /** Too few of its last `jam.attempts` attempts succeeded. */
  jammed = false;
  /** The hot sector in the first slot. */
  hotspot = 0;

  private readonly rates: number[];
  private failures = 0;
  /** Since the last test for a jam. */
  private attempts = 0;
  private successes = 0;

  constructor(
    private readonly radio: Radio,
    private readonly setting: Setting,
  ) {
    const engine = (this.engine = radio.engine);
    const { traffic } = setting;
    this.rates = sectorRates(traffic);
    this.sectors = this.rates.length;
    // A Poisson count passes this with a chance below 1e-30.
    const mean = meanDevices(traffic);
    const capacity = Math.ceil(mean + 12 * Math.sqrt(mean) + 64);
    this.handle = engine.wasm.createEpisode(radio.cell, radio.receiver, capacity, setting.maxSlots);
    this.backlogWindow = engine.window(
      Int32Array,
      engine.get("Episode", this.handle, "backlog"),
      this.sectors,
    );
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

  /** Plays a slot with a layout of `radio`, and admits the next slot's arrivals. Returns how many senders failed. */
  step(layout: Layout): number {
    const { traffic, stopBacklog, maxSlots, jam } = this.setting;
    const failed = this.engine.wasm.contendSlot(this.handle, layout);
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

  /** A pattern turned by part of a sector shares each rate between two neighbours. */
  private admit(): void {
    const { rates, sectors, slot } = this;
    const turned = this.hotspot + (this.setting.traffic.driftDegPerSlot * slot * sectors) / 360;
    const whole = Math.floor(turned);
    const part = turned - whole;
    const first = (whole % sectors) + sectors;
    for (let j = 0; j < sectors; j++) {
      const mean = (1 - part) * rates[j] + part * rates[(j + sectors - 1) % sectors];
      const count = this.engine.wasm.admitDevices(this.handle, (first + j) % sectors, mean);
      this.arrived += count;
      this.waiting += count;
    }
  }
}
