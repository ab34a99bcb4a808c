// What TypeScript says about a cell. Times are in milliseconds. Powers are linear, and relative to the median from
// the edge of the cell, as in radio/cell.ts. src/rach/pools.ts says how each radio fills these in.
import { Span } from "../core";

/** Preambles that share a timetable: LTE has one pool, and NB-IoT one for each coverage level. */
@unmanaged
export class PoolSettings {
  /** Occasion k starts at firstMs + ⌊k · periodMs / occasionsPerPeriod⌋. */
  firstMs: i32;
  periodMs: i32;
  occasionsPerPeriod: i32;
  preambles: i32;
  preambleMs: i32;
  /** From the start of the occasion. */
  windowOpensMs: i32;
  windowMs: i32;
  contentionTimerMs: i32;
  /** After this many preambles without a response, a device goes on in the next pool. 0 in the last pool. */
  missesToMoveUp: i32;

  /** A weaker device starts in a later pool. */
  leastPower: f32;
  /** With fading: the device that is just heard 99% of the time at full power. */
  sensitivity: f32;
  /** With fading: how far the first preamble aims above the sensitivity. Infinite without power control. */
  firstMarginDb: f32;

  gate: GateSettings | null;
  link: LinkSettings | null;
}

/** How a gate picks the chance of passing at the next occasion. */
export const enum GateKind {
  ideal,
  estimated,
  custom,
}


@unmanaged
export class GateSettings {
  kind: GateKind;
  /** The senders wanted at an occasion. */
  load: f64;
  /** Estimated: by the number of idle preambles, the factor on the chance of passing. */
  corrections: Span<f64>;
  /** Estimated: the factor instead, once `overloadRun` occasions in a row have had no idle preamble. */
  overloadCut: f64;
  overloadRun: f64;
}

/** What one NB-IoT level's messages take of the carrier. Subframes are usable ones of the downlink. */
@unmanaged
export class LinkSettings {
  /** Search space k starts at k · searchPeriodMs + searchOffsetMs. */
  searchPeriodMs: i32;
  searchOffsetMs: i32;
  searchSubframes: i32;
  controlSubframes: i32;
  grantSubframes: i32;
  msg4Subframes: i32;
  msg3Ms: i32;
}


@unmanaged
export class CarrierSettings {
  grantsPerResponse: i32;
  msg3Tones: i32;
}

/** LTE's responder. The names are those of the `rach` keys. */
@unmanaged
export class GrantSettings {
  grantsPerResponse: i32;
  msg3DelayMs: i32;
  msg4DelayMs: i32;
  repeatProbability: f64;
  msg3Transmissions: i32;
  msg4Transmissions: i32;
  msg3RepeatMs: i32;
  msg4RepeatMs: i32;
}


@unmanaged
export class RetrySettings {
  afterMs: f64;
  longAfterMs: f64;
  longEvery: i32;
  jitterMs: f64;
}

/** The barring that a cell broadcasts. */
@unmanaged
export class Broadcast {
  /** A device passes with this chance, or else waits for about `timeMs`. */
  factor: f64;
  timeMs: f32;
  /** Bit c is set while access class c is barred. */
  barredClasses: i32;
}


@unmanaged
export class BarringSettings {
  first: Broadcast;
  /** The wait of a barred device is uniform within this share of its mean. */
  spread: f32;
  /** The broadcast can change at each multiple of this. Infinite where it never does. */
  periodMs: f64;
  /** It changes by letting the next class in. Otherwise a controller changes it. */
  rotating: bool;
}

/** Devices with the same traffic and coverage. */
@unmanaged
export class GroupSettings {
  /** Each replication draws its number of devices between these. With `ratePerMs`, the second is the room for them. */
  leastDevices: i32;
  mostDevices: i32;
  periodMs: f64;
  /** Activations follow Beta(alpha, beta) over the period; (1, 1) is uniform. */
  alpha: f64;
  beta: f64;
  /** Or they come at these rising times. */
  timesMs: Span<f64> | null;
  /** Or, if this is above 0, as a Poisson process, which goes on uncounted after the period until `lastMs`. */
  ratePerMs: f64;
  lastMs: f64;
  /** The group is part of the event, whose time to connect is reported for the whole cell. */
  inEvent: bool;

  /** The power of each class of coverage, and the share of the devices in the classes up to each. With none, the cell places them. */
  lossClasses: i32;
  classPowers: Span<f32>;
  classShares: Span<f32>;
  /** The share of the devices in the sectors up to each. */
  sectorShares: Span<f32>;
  barred: bool;
  deadlineMs: f64;
}


@unmanaged
export class AccessSettings {
  pools: Span<PoolSettings>;
  poolCount: i32;
  groups: Span<GroupSettings>;
  groupCount: i32;
  /** One of the two answers the preambles. */
  grants: GrantSettings | null;
  carrier: CarrierSettings | null;

  maxTransmissions: i32;
  /** Infinite where attempts have no timer. */
  t300Ms: f64;
  lateCollisions: bool;
  retry: RetrySettings | null;
  barring: BarringSettings;
  backoffMs: i32;
  /** No backoff, barring or retry makes a device wait for longer than this. */
  longestWaitMs: f64;

  /** A preamble is heard as its power says. Otherwise the n-th is missed with chance exp(-n · detectionExponent). */
  fading: bool;
  detectionExponent: f64;
  rampingStepDb: f32;
  /** With fading: a device that is heard less often than this at its best is out of coverage. */
  coverageChance: f32;

  /** As in the TR, a device activates at its first occasion. */
  activatesAtOccasion: bool;
  /** A replication stops this long after the last activation. */
  cutoffMs: f64;
  sendingMw: f32;
  listeningMw: f32;
  waitingMw: f32;
}
