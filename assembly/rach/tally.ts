import { Span, allocate, mark, reserve, rewind } from "../core";
import { valueOfRank } from "../math/rank";
import { Access } from "./access";
import { Clock } from "./clock";
import { Delays } from "./delays";
import { Status } from "./devices";

/** What became of the devices of one group that started in one pool. Most fields are numbers of devices. */
@unmanaged
export class DeviceCounts {
  devices: i32;
  connected: i32;
  onTime: i32;
  connectedBy: i32;
  movedUp: i32;
  lostToCongestion: i32;
  lostToErrors: i32;
  lostToCoverage: i32;
  waiting: i32;
  delayMs: f64;
  sent: f64;
  sentByConnected: f64;
  energyUj: f64;
  energyOfConnectedUj: f64;
}

/** The last entry of the distribution of transmissions counts this many or more. */
export const MOST_TRANSMISSIONS: i32 = 1000;

/** Sums up replications. All but the distributions are those of the latest. */
@unmanaged
export class Tally {
  /** By group, then by pool. */
  counts: Span<DeviceCounts> = reserve<DeviceCounts>(this.groups, this.pools);
  /** By group, and last for all in the event: when `connectedShare` of the devices had connected. NaN if they never did. */
  timeToConnectMs: Span<f64> = reserve<f64>(this.groups + 1);
  /** By group and, if there are several, last for all. */
  delays: Span<Delays> = reserve<Delays>(this.groups + 1);
  /** By the number of preambles sent, the devices that connected. */
  transmissions: Span<f64> = allocate<f64>(MOST_TRANSMISSIONS + 1);

  constructor(
    private groups: i32,
    private pools: i32,
    private connectedByMs: f64,
    private connectedShare: f64,
  ) {
    for (let i = 0; i < groups * pools; i++) this.counts[i] = new DeviceCounts();
    for (let g = 0; g < groups + <i32>(groups > 1); g++) this.delays[g] = new Delays();
  }

  /** Counts the devices of a group that started in a pool, and writes the times of those that connected. */
  private countPool(access: Access, g: i32, p: i32, stopMs: f64, timesMs: Span<f64>): DeviceCounts {
    const devices = access.devices;
    const group = access.population.groups[g];
    const deadlineMs = group.settings.deadlineMs;
    const connectedByMs = this.connectedByMs;
    const delays = this.delays[g];
    const counts = this.counts[g * this.pools + p];
    const activationMs = devices.activationMs;
    const radioUj = devices.radioUj;
    const transmissions = this.transmissions;
    changetype<Span<u8>>(counts).clear(<i32>offsetof<DeviceCounts>());
    let connected = 0;
    let delaysMs = 0.0;
    let connectedUj = 0.0;
    let othersUj = 0.0;
    let othersMs = 0.0;
    let sentByConnected: i64 = 0;
    let sentByOthers: i64 = 0;
    for (let device = group.first, end = group.counted; device < end; device++) {
      if (devices.firstPool[device] != p) continue;
      const status = devices.status[device];
      const sent = devices.sent[device];
      if (devices.movedUp[device]) counts.movedUp++;
      if (status == Status.connected) {
        const endMs = devices.endMs[device];
        const delayMs = endMs - activationMs[device];
        timesMs[connected++] = endMs;
        delays.add(delayMs);
        transmissions[min(sent, MOST_TRANSMISSIONS)] += 1;
        counts.onTime += <i32>(delayMs <= deadlineMs);
        counts.connectedBy += <i32>(endMs <= connectedByMs);
        delaysMs += delayMs;
        sentByConnected += sent;
        connectedUj += radioUj[device];
        continue;
      }
      othersMs += (status == Status.trying ? stopMs : devices.endMs[device]) - activationMs[device];
      sentByOthers += sent;
      othersUj += radioUj[device];
      if (!access.covers(device)) counts.lostToCoverage++;
      else if (status == Status.lostToCongestion) counts.lostToCongestion++;
      else if (status == Status.lostToErrors) counts.lostToErrors++;
      else counts.waiting++;
    }
    const waitingMw = access.settings.waitingMw;
    counts.connected = connected;
    counts.devices =
      connected + counts.lostToCoverage + counts.lostToCongestion + counts.lostToErrors + counts.waiting;
    counts.delayMs = delaysMs;
    counts.sentByConnected = <f64>sentByConnected;
    counts.sent = <f64>(sentByConnected + sentByOthers);
    counts.energyOfConnectedUj = connectedUj + waitingMw * delaysMs;
    counts.energyUj = counts.energyOfConnectedUj + othersUj + waitingMw * othersMs;
    return counts;
  }

  private timeToConnect(timesMs: Span<f64>, connected: i32, devices: i32): f64 {
    // The allowance keeps 0.07 of 100 devices at 7.
    const rank = <i32>ceil(this.connectedShare * devices - 1e-7);
    return rank < 1 || rank > connected ? NaN : valueOfRank(timesMs, connected, rank);
  }

  add(access: Access, stopMs: f64): void {
    access.recall();
    const scratch = mark();
    // The times of the event's groups stay, one group after another.
    const timesMs = reserve<f64>(access.devices.room);
    let inEvent = 0;
    let connectedInEvent = 0;
    let connectedInAll = 0;
    for (let g = 0; g < this.groups; g++) {
      const own = timesMs.from(connectedInEvent);
      let devices = 0;
      let connected = 0;
      for (let p = 0; p < this.pools; p++) {
        const counts = this.countPool(access, g, p, stopMs, own.from(connected));
        devices += counts.devices;
        connected += counts.connected;
      }
      this.timeToConnectMs[g] = this.timeToConnect(own, connected, devices);
      if (this.groups > 1) this.delays[g].addTo(this.delays[this.groups]);
      this.delays[g].pool(connected);
      connectedInAll += connected;
      if (!access.settings.groups[g].inEvent) continue;
      inEvent += devices;
      connectedInEvent += connected;
    }
    if (this.groups > 1) this.delays[this.groups].pool(connectedInAll);
    this.timeToConnectMs[this.groups] =
      this.groups > 1 ? this.timeToConnect(timesMs, connectedInEvent, inEvent) : this.timeToConnectMs[0];
    rewind(scratch);
  }
}

export function createTally(groups: i32, pools: i32, connectedByMs: f64, connectedShare: f64): Tally {
  return new Tally(groups, pools, connectedByMs, connectedShare);
}

/** Counts a replication that has stopped for good. */
export function tallyReplication(tally: Tally, clock: Clock): void {
  tally.add(clock.access, clock.nowMs);
}
