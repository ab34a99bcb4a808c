import { LANES, at, get, load4, set, splat4, store4 } from "../math/lanes";
import { allocateArray, create, reserve } from "../core/arena";
import { Cell } from "../radio/cell";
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
  cell: Cell;
  receiver: Receiver;
  firstLayout: Layout;
  layout: Layout;
  /** f32[sectors]: the share of the devices in the sectors up to each. */
  cumulativeShares: usize;
  /** By device. */
  power: usize;
  direction: usize;
  /** The same, of the devices being decoded. */
  sentPower: usize;
  sentDirection: usize;

  /** Null where the layout is fixed. */
  planner: Planner | null;
  replanTransmissions: i32;
  /** Since the last plan: i32[sectors] of senders, their total, and the occasions that had any. */
  sectorSenders: usize;
  senders: i32;
  occasions: i32;

  restart(devices: i32, random: Stream): void {
    const cell = this.cell;
    cell.place(this.power, this.direction, devices, 0, random);
    // Each device turns on from sector 0 by one sector for every boundary that its draw passes.
    const turn = i32x4.splat(cell.directionsPerSector);
    for (let i = 0; i < devices; i += LANES) {
      const draw = random.uniform4();
      let direction = load4(this.direction, i);
      for (let j = 0; j < cell.sectors - 1; j++) {
        direction = i32x4.add(direction, v128.and(turn, f32x4.gt(draw, splat4(this.cumulativeShares, j))));
      }
      store4(this.direction, i, direction);
    }
    this.layout = this.firstLayout;
    this.forgetSenders();
  }

  /** Counts an occasion's senders by sector, and plans the beams anew once there are enough to go by. */
  observe(devices: usize, count: i32): void {
    const planner = this.planner;
    if (!planner) return;
    const bySector = this.sectorSenders;
    for (let i = 0; i < count; i++) {
      const sector = this.cell.sectorOf(get<i32>(this.direction, get<u32>(devices, i) >> COUNT_BITS));
      set<i32>(bySector, sector, get<i32>(bySector, sector) + 1);
    }
    this.occasions++;
    this.senders += count;
    if (this.senders < this.replanTransmissions) return;
    for (let j = 0; j < this.cell.sectors; j++) {
      set<i32>(bySector, j, <i32>ceil((<f64>get<i32>(bySector, j) * PLANNED_OCCASIONS) / this.occasions));
    }
    this.layout = planner.plan(bySector);
    this.forgetSenders();
  }

  private forgetSenders(): void {
    memory.fill(this.sectorSenders, 0, this.cell.sectors * sizeof<i32>());
    this.senders = 0;
    this.occasions = 0;
  }

  /** Puts a device in place `k` of those to be decoded. */
  @inline send(k: i32, device: u32): void {
    set<f32>(this.sentPower, k, get<f32>(this.power, device >> COUNT_BITS));
    set<i32>(this.sentDirection, k, get<i32>(this.direction, device >> COUNT_BITS));
  }

  /** Decodes the `count` devices sent, which use `grants`: i32[count]. Writes their places to `decoded`. */
  decode(grants: usize, count: i32, decoded: usize): i32 {
    return this.receiver.decode(this.layout, this.sentPower, this.sentDirection, grants, count, decoded);
  }

  /**
   * `lost`: u32[count] holds devices with a `Fate` in place of their count. Those that the receiver cannot
   * decode even alone, without the shadowing of an attempt, get `Fate.Coverage`. The rest is scratch.
   */
  markUnreachable(lost: usize, count: i32, grants: usize, decoded: usize): void {
    for (let first = 0; first < count; first += this.receiver.preambles) {
      const batch = at<u32>(lost, first);
      const size = min(this.receiver.preambles, count - first);
      for (let k = 0; k < size; k++) {
        this.send(k, get<u32>(batch, k));
        set<i32>(grants, k, k);
      }
      const found = this.decode(grants, size, decoded);
      for (let k = 0, next = 0; k < size; k++) {
        if (next < found && get<i32>(decoded, next) == k) next++;
        else set<u32>(batch, k, (get<u32>(batch, k) & ~COUNT_MASK) | Fate.Coverage);
      }
    }
  }
}

/** `planner` may be 0. With one, `layout` serves until the first plan. */
export function createUplink(
  devices: i32,
  cell: usize,
  receiver: usize,
  layout: usize,
  cumulativeShares: usize,
  planner: usize,
  replanTransmissions: i32,
): usize {
  const uplink = create<Uplink>();
  const bytes = <f64>devices * 4;
  uplink.cell = changetype<Cell>(cell);
  uplink.receiver = changetype<Receiver>(receiver);
  uplink.firstLayout = changetype<Layout>(layout);
  uplink.cumulativeShares = cumulativeShares;
  uplink.power = reserve(bytes);
  uplink.direction = reserve(bytes);
  uplink.sentPower = allocateArray<f32>(devices);
  uplink.sentDirection = reserve(bytes);
  uplink.planner = changetype<Planner | null>(planner);
  uplink.replanTransmissions = replanTransmissions;
  uplink.sectorSenders = allocateArray<i32>(uplink.cell.sectors);
  return changetype<usize>(uplink);
}
