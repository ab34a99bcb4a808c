import { Span, allocate, reserve } from "../core";
import { Cell } from "../radio/cell";
import { Senders } from "../radio/contention";
import { Layout } from "../radio/layout";
import { Planner } from "../radio/planner";
import { Receiver } from "../radio/receiver";
import { RecentLayouts } from "../radio/recent-layouts";
import { Devices, deviceOf } from "./devices";

/** The planner takes whole numbers, so it is given the senders of this many occasions. */
export const PLANNED_OCCASIONS: i32 = 64;


@unmanaged
export class BeamSettings {
  receiver: Receiver;
  /** With a planner, this serves until its first plan. */
  layout: Layout;
  planner: Planner | null;
  plannedLayouts: RecentLayouts | null;
  replanTransmissions: i32;
}

/** The beam receiver, which can decode several Msg3s on one grant. */
@unmanaged
export class Beams {
  private layout: Layout = this.settings.layout;
  /** The last plan, if there has been one. Cells share their layouts, so it is looked up at each occasion. */
  private plannedDeg: Span<f64> = reserve<f64>(this.settings.layout.beams);
  private isPlanned: bool;
  /** By sender of this occasion: its power, with the shadowing of this attempt, and its direction. */
  power: Span<f32> = allocate<f32>(this.devices.room);
  direction: Span<i32> = reserve<i32>(this.devices.room);
  /** The same by Msg3. Grants take the place of preambles. */
  private msg3s: Senders = {
    power: allocate<f32>(this.devices.room),
    direction: reserve<i32>(this.devices.room),
    preamble: reserve<i32>(0),
    count: 0,
  };
  /** Since the last plan: the senders heard, by sector and in all, and the occasions that had any. */
  private heardBySector: Span<i32> = allocate<i32>(this.cell.sectors);
  private heard: i32;
  private occasions: i32;

  constructor(
    public settings: BeamSettings,
    public cell: Cell,
    private devices: Devices,
  ) {
    // `covers` may ask about any direction.
    settings.layout.tabulate();
  }

  restart(): void {
    this.layout = this.settings.layout;
    this.isPlanned = false;
    this.forgetHeard();
  }

  /** Whether the first layout could decode a device that sent alone, without the shadowing of an attempt. */
  covers(device: i32): bool {
    const settings = this.settings;
    return settings.receiver.decodesAlone(
      settings.layout,
      this.devices.power[device],
      this.devices.direction[device],
    );
  }

  /** Looks up an occasion's senders. */
  locate(tickets: Span<u32>, count: i32): void {
    const devices = this.devices;
    for (let i = 0; i < count; i++) {
      const device = deviceOf(tickets[i]);
      this.power[i] = devices.power[device];
      this.direction[i] = devices.direction[device];
    }
    if (this.isPlanned)
      this.layout = this.settings.plannedLayouts!.find(this.plannedDeg, this.settings.layout.beams);
    this.layout.cover(this.direction, count);
  }

  /** Whether a sender could be decoded if it were alone. */
  @inline reaches(sender: i32): bool {
    return this.settings.receiver.decodesAlone(this.layout, this.power[sender], this.direction[sender]);
  }

  /** Decodes the Msg3s, given by their senders and grants. Writes the numbers of those decoded, and returns how many. */
  decode(senders: Span<i32>, grants: Span<i32>, count: i32, decoded: Span<i32>): i32 {
    const msg3s = this.msg3s;
    for (let m = 0; m < count; m++) {
      msg3s.power[m] = this.power[senders[m]];
      msg3s.direction[m] = this.direction[senders[m]];
    }
    msg3s.preamble = grants;
    msg3s.count = count;
    return this.settings.receiver.decode(this.layout, msg3s, decoded);
  }

  /** Tells the planner of a sender that was heard. */
  @inline hear(sender: i32): void {
    this.heardBySector[this.cell.sectorOf(this.direction[sender])]++;
    this.heard++;
  }

  /** Ends an occasion, and plans the beams anew once enough senders have been heard to go by. */
  replan(planner: Planner): void {
    this.occasions++;
    if (this.heard < this.settings.replanTransmissions) return;
    const bySector = this.heardBySector;
    for (let j = 0; j < this.cell.sectors; j++)
      planner.backlog[j] = <f32>ceil((<f64>bySector[j] * PLANNED_OCCASIONS) / this.occasions);
    planner.plan();
    this.plannedDeg.copy(planner.edgesDeg, planner.beams);
    this.isPlanned = true;
    this.forgetHeard();
  }

  private forgetHeard(): void {
    this.heardBySector.clear(this.cell.sectors);
    this.heard = this.occasions = 0;
  }
}
