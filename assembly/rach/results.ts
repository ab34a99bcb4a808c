// What TypeScript reads from an `Access`.
import { allocate } from "../core";
import { Access } from "./access";
import { COUNT_MASK, Fate } from "./procedure";

/** What one replication came to. Most are numbers of devices. */
@unmanaged
export class Counts {
  lostToCongestion: i32;
  lostToErrors: i32;
  lostToCoverage: i32;
  waiting: i32;
  connected: i32;
  onTime: i32;
  totalDelayMs: f64;
  timeToConnectMs: f64;
  transmissions: f64;
  transmissionsOfConnected: f64;
  collidedPreambles: f64;
  occasions: f64;
}

/** Ends a replication. */
export function finishAccess(access: Access, rank: i32): Counts {
  const contention = access.contention;
  const delays = access.delays;
  const uplink = contention.uplink;
  if (uplink) uplink.markUnreachable(access.lost, access.lostCount, contention.msg3Grant, contention.decoded);
  delays.tally(access.arrivals.occasions, access.procedure.settings.occasionMs);
  const lost = allocate<i32>(Fate.Connected);
  for (let i = 0; i < access.lostCount; i++) lost[access.lost[i] & COUNT_MASK]++;
  const counts: Counts = {
    lostToCongestion: lost[Fate.Congestion],
    lostToErrors: lost[Fate.Error],
    lostToCoverage: lost[Fate.Coverage],
    waiting: access.barring.heldCount + access.calendar.count(),
    connected: delays.count,
    onTime: delays.onTime,
    totalDelayMs: delays.totalMs,
    timeToConnectMs: delays.timeOfRank(rank, access.procedure.longestAttemptMs),
    transmissions: access.sent,
    transmissionsOfConnected: access.sentByConnected,
    collidedPreambles: access.collided,
    occasions: access.lastUsed,
  };
  delays.pool();
  return counts;
}

export function idlePreambles(access: Access): i32 {
  return access.contention.idle;
}

export function detectedPreambles(access: Access): i32 {
  return access.contention.detected;
}
