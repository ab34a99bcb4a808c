import { Span, allocate, reserve } from "../core";
import { LANES } from "../math/lanes";
import { Cell } from "../radio/cell";
import { Senders } from "../radio/contention";
import { Layout } from "../radio/layout";
import { Planner } from "../radio/planner";
import { Receiver } from "../radio/receiver";
import { Stream } from "../random/stream";
import { COUNT_BITS, COUNT_MASK, Fate } from "./procedure";

/** The planner takes whole numbers, so it is given the senders of this many occasions. */
export const PLANNED_OCCASIONS: i32 = 64;

/** Msg3 over the air: where the devices are, and the beam receiver that hears them. */
@unmanaged
export class Uplink {
  layout: Layout = this.firstLayout;
  /** By device. */
  power: Span<f32> = reserve<f32>(this.devices);
  direction: Span<i32> = reserve<i32>(this.devices);
  /** The devices being decoded. `decode` puts their grants in place of preambles. */
  sent: Senders = {
    power: allocate<f32>(this.devices),
    direction: reserve<i32>(this.devices),
    preamble: reserve<i32>(0),
    count: 0,
  };
  /** Since the last plan: the senders by sector, their total, and the occasions that had any. */
  sectorSenders: Span<i32> = allocate<i32>(this.cell.sectors);
  senders: i32;
  occasions: i32;

  /** `cumulativeShares` is the share of the devices in the sectors up to each. With a planner, `firstLayout` serves until its first plan. */
  constructor(
    private devices: i32,
    public cell: Cell,
    private receiver: Receiver,
    private firstLayout: Layout,
    private cumulativeShares: Span<f32>,
    private planner: Planner | null,
    private replanTransmissions: i32,
  ) {}

  restart(devices: i32, random: Stream): void {
    const cell = this.cell;
    cell.place(this.power, this.direction, devices, 0, random);
    // Each device turns on from sector 0 by one sector for every boundary that its draw passes.
    const turn = i32x4.splat(cell.directionsPerSector);
    for (let i = 0; i < devices; i += LANES) {
      const draw = random.uniform4();
      let direction = this.direction.load4(i);
      for (let j = 0; j < cell.sectors - 1; j++) {
        direction = i32x4.add(direction, v128.and(turn, f32x4.gt(draw, this.cumulativeShares.splat4(j))));
      }
      this.direction.store4(i, direction);
    }
    this.layout = this.firstLayout;
    this.forgetSenders();
  }

  /** Counts an occasion's senders by sector, and plans the beams anew once there are enough to go by. */
  observe(devices: Span<u32>, count: i32): void {
    const planner = this.planner;
    if (!planner) return;
    const bySector = this.sectorSenders;
    for (let i = 0; i < count; i++) {
      const sector = this.cell.sectorOf(this.direction[devices[i] >> COUNT_BITS]);
      bySector[sector]++;
    }
    this.occasions++;
    this.senders += count;
    if (this.senders < this.replanTransmissions) return;
    for (let j = 0; j < this.cell.sectors; j++) {
      bySector[j] = <i32>ceil((<f64>bySector[j] * PLANNED_OCCASIONS) / this.occasions);
    }
    this.layout = planner.plan(bySector);
    this.forgetSenders();
  }

  private forgetSenders(): void {
    this.sectorSenders.clear(this.cell.sectors);
    this.senders = 0;
    this.occasions = 0;
  }

  /** Puts a device in place `k` of those to be decoded. */
  @inline send(k: i32, device: u32): void {
    this.sent.power[k] = this.power[device >> COUNT_BITS];
    this.sent.direction[k] = this.direction[device >> COUNT_BITS];
  }

  /** Decodes the `count` devices sent, which use `grants`. Writes their places to `decoded`. */
  decode(grants: Span<i32>, count: i32, decoded: Span<i32>): i32 {
    this.sent.preamble = grants;
    this.sent.count = count;
    return this.receiver.decode(this.layout, this.sent, decoded);
  }

  /**
   * `lost` holds devices with a `Fate` in place of their count. Those that the receiver cannot
   * decode even alone, without the shadowing of an attempt, get `Fate.Coverage`. The rest is scratch.
   */
  markUnreachable(lost: Span<u32>, count: i32, grants: Span<i32>, decoded: Span<i32>): void {
    for (let first = 0; first < count; first += this.receiver.preambles) {
      const batch = lost.from(first);
      const size = min(this.receiver.preambles, count - first);
      for (let k = 0; k < size; k++) {
        this.send(k, batch[k]);
        grants[k] = k;
      }
      const found = this.decode(grants, size, decoded);
      for (let k = 0, next = 0; k < size; k++) {
        if (next < found && decoded[next] == k) next++;
        else batch[k] = (batch[k] & ~COUNT_MASK) | Fate.Coverage;
      }
    }
  }
}

export function createUplink(
  devices: i32,
  cell: Cell,
  receiver: Receiver,
  layout: Layout,
  cumulativeShares: Span<f32>,
  planner: Planner | null,
  replanTransmissions: i32,
): Uplink {
  return new Uplink(devices, cell, receiver, layout, cumulativeShares, planner, replanTransmissions);
}
