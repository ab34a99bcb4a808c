import { LANES, at, get, load4, set, store4 } from "../math/lanes";
import { allocateArray, create, reserve } from "../core/arena";
import { Cell } from "../radio/cell";
import { Layout } from "../radio/layout";
import { Receiver } from "../radio/receiver";
import { drawPoisson } from "../random/distributions";
import { Stream, seedStream } from "../random/stream";

/** The devices of one episode of Algorithm 1. The caller admits them, and picks the layout of each slot. */
@unmanaged
export class Episode {
  cell: Cell;
  receiver: Receiver;
  /** Apart, so that what one scheme draws never changes the devices that it meets. */
  arrivals: Stream;
  attempts: Stream;
  choices: Stream;
  capacity: i32;
  arrived: i32;
  waiting: i32;
  /** Slots played. */
  slot: i32;

  /** [arrived], by order of arrival: f32 (distance / radius)^-α, i32 direction, i32 slot. */
  pathGain: usize;
  homeDirection: usize;
  arrivalSlot: usize;
  /** i32[arrived - waiting]: devices, as places in the arrays above, in the order served. */
  served: usize;
  /** i32[slot + 1]: how many were served before each slot. */
  servedBefore: usize;

  /** [waiting], in no order: i32 place in the arrays above, f32 power before an attempt's shadowing, i32 direction. */
  device: usize;
  meanPower: usize;
  direction: usize;

  /** [waiting], for the slot in hand. */
  power: usize;
  preamble: usize;
  decoded: usize;

  /** i32[sectors]: arrivals, less the first `deducted` of `served`. */
  backlog: usize;
  deducted: i32;
}

export function createEpisode(
  cell: usize,
  receiver: usize,
  capacity: i32,
  maxSlots: i32,
  backlog: usize,
): usize {
  const episode = create<Episode>();
  episode.cell = changetype<Cell>(cell);
  episode.receiver = changetype<Receiver>(receiver);
  episode.arrivals = create<Stream>();
  episode.attempts = create<Stream>();
  episode.choices = create<Stream>();
  episode.capacity = capacity;
  episode.pathGain = allocateArray<f32>(capacity);
  episode.homeDirection = allocateArray<i32>(capacity);
  episode.arrivalSlot = allocateArray<i32>(capacity);
  episode.served = allocateArray<i32>(capacity);
  episode.servedBefore = reserve(4 * <f64>(maxSlots + 1));
  set<i32>(episode.servedBefore, 0, 0);
  episode.device = allocateArray<i32>(capacity);
  episode.meanPower = allocateArray<f32>(capacity);
  episode.direction = allocateArray<i32>(capacity);
  episode.power = allocateArray<f32>(capacity);
  episode.preamble = allocateArray<i32>(capacity);
  episode.decoded = allocateArray<i32>(capacity);
  episode.backlog = backlog;
  return changetype<usize>(episode);
}

/** Empties the cell, and seeds its streams with `purpose` and the two after it. Returns a random sector. */
export function beginEpisode(address: usize, seed: f64, replication: u32, purpose: u32): i32 {
  const episode = changetype<Episode>(address);
  seedStream(changetype<usize>(episode.arrivals), seed, replication, purpose);
  seedStream(changetype<usize>(episode.attempts), seed, replication, purpose + 1);
  seedStream(changetype<usize>(episode.choices), seed, replication, purpose + 2);
  episode.arrived = episode.waiting = episode.slot = episode.deducted = 0;
  for (let j = 0; j < episode.cell.sectors; j++) set<i32>(episode.backlog, j, 0);
  return episode.arrivals.below(episode.cell.sectors);
}

/** Adds a Poisson number of devices to a sector, and returns that number. */
export function admitDevices(address: usize, sector: i32, mean: f64): i32 {
  const episode = changetype<Episode>(address);
  const count = drawPoisson(changetype<usize>(episode.arrivals), mean);
  const first = episode.arrived;
  const place = episode.waiting;
  if (count > episode.capacity - first) abort("more arrivals than the episode has room for");

  const pathGain = at<f32>(episode.pathGain, first);
  const direction = at<i32>(episode.homeDirection, first);
  episode.cell.spread(pathGain, direction, count, sector, episode.arrivals);
  for (let i = 0; i < count; i += LANES) {
    store4(episode.arrivalSlot, first + i, i32x4.splat(episode.slot));
    store4(episode.device, place + i, i32x4.add(i32x4.splat(first + i), i32x4(0, 1, 2, 3)));
    store4(episode.meanPower, place + i, load4(pathGain, i));
    store4(episode.direction, place + i, load4(direction, i));
  }
  episode.cell.shadowDevices(at<f32>(episode.meanPower, place), count, episode.arrivals);
  episode.arrived += count;
  episode.waiting += count;
  set<i32>(episode.backlog, sector, get<i32>(episode.backlog, sector) + count);
  return count;
}

/** Takes the `found` devices in `decoded` out of the backlog. */
function serve(episode: Episode, found: i32): void {
  const device = episode.device;
  const meanPower = episode.meanPower;
  const direction = episode.direction;
  const decoded = episode.decoded;
  const served = at<i32>(episode.served, episode.arrived - episode.waiting);
  // From the highest index down, so that the last device, which fills each gap, is never one that was decoded.
  for (let k = found - 1, last = episode.waiting - 1; k >= 0; k--, last--) {
    const i = get<i32>(decoded, k);
    set<i32>(served, k, get<i32>(device, i));
    set<i32>(device, i, get<i32>(device, last));
    set<f32>(meanPower, i, get<f32>(meanPower, last));
    set<i32>(direction, i, get<i32>(direction, last));
  }
  episode.waiting -= found;
}

/** Brings `backlog` up to date. Slots leave that undone, since most schemes seldom look. */
export function updateBacklog(address: usize): void {
  const episode = changetype<Episode>(address);
  const backlog = episode.backlog;
  const served = at<i32>(episode.served, episode.deducted);
  const count = episode.arrived - episode.waiting - episode.deducted;
  // Two passes, so that no count waits for a look-up.
  const sectors = episode.decoded;
  for (let k = 0; k < count; k++) {
    set<i32>(sectors, k, episode.cell.sectorOf(get<i32>(episode.homeDirection, get<i32>(served, k))));
  }
  for (let k = 0; k < count; k++) {
    const sector = get<i32>(sectors, k);
    set<i32>(backlog, sector, get<i32>(backlog, sector) - 1);
  }
  episode.deducted += count;
}

/** One slot: every waiting device sends, and those decoded leave. Returns how many are left. */
export function contendSlot(address: usize, layout: usize): i32 {
  const episode = changetype<Episode>(address);
  const receiver = episode.receiver;
  const power = episode.power;
  const preamble = episode.preamble;
  const count = episode.waiting;
  episode.cell.attempt(power, preamble, episode.meanPower, count, receiver.preambles, episode.attempts);
  serve(
    episode,
    receiver.decode(changetype<Layout>(layout), power, episode.direction, preamble, count, episode.decoded),
  );
  set<i32>(episode.servedBefore, ++episode.slot, episode.arrived - episode.waiting);
  return episode.waiting;
}

/** A whole number below `bound`, from the scheme's own stream. */
export function drawChoice(episode: usize, bound: i32): i32 {
  return changetype<Episode>(episode).choices.below(bound);
}

/** Writes f64[arrived][path gain, angle in turns, arrival slot, served slot or -1]. */
export function listDevices(out: usize, address: usize): void {
  const episode = changetype<Episode>(address);
  for (let i = 0; i < episode.arrived; i++) {
    set<f64>(out, 4 * i, get<f32>(episode.pathGain, i));
    set<f64>(out, 4 * i + 1, get<f32>(episode.cell.antenna.turns, get<i32>(episode.homeDirection, i)));
    set<f64>(out, 4 * i + 2, get<i32>(episode.arrivalSlot, i));
    set<f64>(out, 4 * i + 3, -1);
  }
  for (let slot = 0, k = 0; slot < episode.slot; slot++) {
    for (; k < get<i32>(episode.servedBefore, slot + 1); k++)
      set<f64>(out, 4 * get<i32>(episode.served, k) + 3, slot);
  }
}
