import { Span, allocate, reserve } from "../core";
import { LANES, counting4 } from "../math/lanes";
import { Cell } from "../radio/cell";
import { Senders } from "../radio/contention";
import { Estimate, Estimator } from "../radio/estimator";
import { Layout } from "../radio/layout";
import { Receiver } from "../radio/receiver";
import { RecentLayouts } from "../radio/recent-layouts";
import { MAX_BEAMS, Reception } from "../radio/reception";
import { drawPoisson } from "../random/distributions";
import { Stream, seedStream } from "../random/stream";


@unmanaged
export class EpisodeSettings {
  /** Mean arrivals by sector in one arrival slot, before the pattern is turned. */
  rates: Span<f64>;
  maxSlots: i32;
  /** Whether each slot brings `backlog` up to date. */
  tracksBacklog: bool;
  estimator: Estimator | null;
}

/** Room for the work of one slot. Cells that are stepped in turn share it, so that it stays in the cache. */
@unmanaged
export class SlotScratch {
  power: Span<f32> = allocate<f32>(this.capacity);
  preamble: Span<i32> = allocate<i32>(this.capacity);
  decoded: Span<i32> = allocate<i32>(this.capacity);

  constructor(private capacity: i32) {}
}

/** The devices of one episode of Algorithm 1. The caller admits them, and picks the layout of each slot. */
@unmanaged
export class Episode {
  /** Apart, so that what one scheme draws never changes the devices that it meets. */
  arrivals: Stream = new Stream();
  attempts: Stream = new Stream();
  choices: Stream = new Stream();
  arrived: i32;
  waiting: i32;
  /** Slots played. */
  slot: i32;

  /** By device, in order of arrival: (distance / radius)^-α, its direction, and its first slot. */
  pathGain: Span<f32> = allocate<f32>(this.capacity);
  homeDirection: Span<i32> = allocate<i32>(this.capacity);
  arrivalSlot: Span<i32> = allocate<i32>(this.capacity);
  /** The devices served, in order; and by slot, how many were served before it. */
  served: Span<i32> = allocate<i32>(this.capacity);
  servedBefore: Span<i32>;

  /** By waiting device, in no order: its number, and its power before an attempt's shadowing. */
  device: Span<i32> = allocate<i32>(this.capacity);
  meanPower: Span<f32> = allocate<f32>(this.capacity);
  /** The same devices, with the powers and preambles of the slot in hand; and the places of those decoded in it. */
  senders: Senders = {
    power: this.scratch.power,
    direction: allocate<i32>(this.capacity),
    preamble: this.scratch.preamble,
    count: 0,
  };
  decoded: Span<i32> = this.scratch.decoded;

  /** By sector: its arrivals, less those among the first `deducted` of `served`. */
  backlog: Span<i32> = allocate<i32>(this.cell.sectors);
  deducted: i32;

  /** With an estimator: what the base station saw in the last slot, and what it makes of all the slots. */
  reception: Reception = new Reception();
  estimate: Estimate = new Estimate(this.cell.sectors);

  /** The edges that `contendSteered` plays. */
  steeredDeg: Span<f64> = reserve<f64>(MAX_BEAMS);

  constructor(
    public cell: Cell,
    public receiver: Receiver,
    public capacity: i32,
    public settings: EpisodeSettings,
    public scratch: SlotScratch,
  ) {
    this.servedBefore = reserve<i32>(settings.maxSlots + 1).fill(0, 1);
  }
}

/** `sibling` is an episode of the same capacity, whose scratch it may use. */
export function createEpisode(
  cell: Cell,
  receiver: Receiver,
  capacity: i32,
  settings: EpisodeSettings,
  sibling: Episode | null,
): Episode {
  return new Episode(
    cell,
    receiver,
    capacity,
    settings,
    sibling ? sibling.scratch : new SlotScratch(capacity),
  );
}

/** Empties the cell, and seeds its streams with `purpose` and the two after it. Returns a random sector. */
export function beginEpisode(episode: Episode, seed: f64, replication: u32, purpose: u32): i32 {
  seedStream(episode.arrivals, seed, replication, purpose);
  seedStream(episode.attempts, seed, replication, purpose + 1);
  seedStream(episode.choices, seed, replication, purpose + 2);
  episode.arrived = episode.waiting = episode.slot = episode.deducted = 0;
  episode.backlog.fill(0, episode.cell.sectors);
  if (episode.settings.estimator) episode.estimate.restart(episode.receiver.preambles);
  return episode.arrivals.below(episode.cell.sectors);
}

/** Adds a Poisson number of devices to a sector. */
function admitDevices(episode: Episode, sector: i32, mean: f64): void {
  const count = drawPoisson(episode.arrivals, mean);
  const first = episode.arrived;
  const place = episode.waiting;
  if (count > episode.capacity - first) abort("more arrivals than the episode has room for");

  const pathGain = episode.pathGain.from(first);
  const direction = episode.homeDirection.from(first);
  episode.cell.spread(pathGain, direction, count, sector, episode.arrivals);
  for (let i = 0; i < count; i += LANES) {
    episode.arrivalSlot.store4(first + i, i32x4.splat(episode.slot));
    episode.device.store4(place + i, counting4(first + i));
    episode.meanPower.store4(place + i, pathGain.load4(i));
    episode.senders.direction.store4(place + i, direction.load4(i));
  }
  episode.cell.shadowDevices(episode.meanPower.from(place), count, episode.arrivals);
  episode.arrived += count;
  episode.waiting += count;
  episode.backlog[sector] += count;
}

/**
 * Admits one slot's arrivals, with their pattern turned by this many sectors. Turned by part of a sector, it shares
 * each rate between two neighbours. Returns how many arrived.
 */
export function admitArrivals(episode: Episode, turned: f64): i32 {
  const rates = episode.settings.rates;
  const sectors = episode.cell.sectors;
  const before = episode.arrived;
  const part = turned - floor(turned);
  let sector = <i32>floor(turned) % sectors;
  if (sector < 0) sector += sectors;
  for (let j = 0, previous = sectors - 1; j < sectors; previous = j++) {
    admitDevices(episode, sector, (1 - part) * rates[j] + part * rates[previous]);
    if (++sector == sectors) sector = 0;
  }
  return episode.arrived - before;
}

/** Takes the `found` devices in `decoded` out of the backlog. */
function serve(episode: Episode, found: i32): void {
  const device = episode.device;
  const meanPower = episode.meanPower;
  const direction = episode.senders.direction;
  const decoded = episode.decoded;
  const served = episode.served.from(episode.arrived - episode.waiting);
  // From the highest index down, so that the last device, which fills each gap, is never one that was decoded.
  for (let k = found - 1, last = episode.waiting - 1; k >= 0; k--, last--) {
    const i = decoded[k];
    served[k] = device[i];
    device[i] = device[last];
    meanPower[i] = meanPower[last];
    direction[i] = direction[last];
  }
  episode.waiting -= found;
}

/** Brings `backlog` up to date. */
export function updateBacklog(episode: Episode): void {
  const backlog = episode.backlog;
  const cell = episode.cell;
  const homeDirection = episode.homeDirection;
  const served = episode.served.from(episode.deducted);
  const count = episode.arrived - episode.waiting - episode.deducted;
  // Two passes, so that no count waits for a look-up. Between slots, `decoded` is free.
  const sectors = episode.decoded;
  for (let k = 0; k < count; k++) {
    sectors[k] = cell.sectorOf(homeDirection[served[k]]);
  }
  for (let k = 0; k < count; k++) {
    const sector = sectors[k];
    backlog[sector] = backlog[sector] - 1;
  }
  episode.deducted += count;
}

/** One slot: every waiting device sends, and those decoded leave. Returns how many are left. */
export function contendSlot(episode: Episode, layout: Layout): i32 {
  const receiver = episode.receiver;
  const senders = episode.senders;
  senders.count = episode.waiting;
  episode.cell.attempt(
    senders.power,
    senders.preamble,
    episode.meanPower,
    senders.count,
    receiver.preambles,
    episode.attempts,
  );
  const estimator = episode.settings.estimator;
  serve(episode, receiver.decode(layout, senders, episode.decoded, estimator ? episode.reception : null));
  if (estimator) estimator.update(episode.estimate, layout, episode.reception);
  episode.servedBefore[++episode.slot] = episode.arrived - episode.waiting;
  if (episode.settings.tracksBacklog) updateBacklog(episode);
  return episode.waiting;
}

/** The same with the first `beams` of `steeredDeg`. */
export function contendSteered(episode: Episode, recent: RecentLayouts, beams: i32): i32 {
  return contendSlot(episode, recent.find(episode.steeredDeg, beams));
}

/** A whole number below `bound`, from the scheme's own stream. */
export function drawChoice(episode: Episode, bound: i32): i32 {
  return episode.choices.below(bound);
}

/** Writes the slot in which each device was served, or -1. */
export function fillServedSlots(out: Span<i32>, episode: Episode): void {
  out.fill(-1, episode.arrived);
  for (let slot = 0, k = 0; slot < episode.slot; slot++) {
    for (; k < episode.servedBefore[slot + 1]; k++) out[episode.served[k]] = slot;
  }
}
