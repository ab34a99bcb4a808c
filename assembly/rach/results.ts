// What TypeScript reads from an `Access`.
import { get, set } from "../math/lanes";
import { Access } from "./access";
import { COUNT_MASK } from "./procedure";

/** Ends a replication. Writes `out`: f64, in the order of `Counts` in src/rach/cell.ts. */
export function finishAccess(address: usize, rank: i32, out: usize): void {
  const access = changetype<Access>(address);
  const contention = access.contention;
  const delays = access.delays;
  const uplink = contention.uplink;
  if (uplink) uplink.markUnreachable(access.lost, access.lostCount, contention.msg3Grant, contention.decoded);
  delays.tally(access.arrivals.occasions, access.procedure.occasionMs);
  // The first three entries are the losses, by `Fate`.
  memory.fill(out, 0, 3 * sizeof<f64>());
  for (let i = 0; i < access.lostCount; i++) {
    const fate = get<u32>(access.lost, i) & COUNT_MASK;
    set<f64>(out, fate, get<f64>(out, fate) + 1);
  }
  set<f64>(out, 3, access.barring.heldCount + access.calendar.count());
  set<f64>(out, 4, delays.count);
  set<f64>(out, 5, delays.onTime);
  set<f64>(out, 6, delays.totalMs);
  set<f64>(out, 7, delays.timeOfRank(rank, access.procedure.longestAttemptMs));
  set<f64>(out, 8, access.sent);
  set<f64>(out, 9, access.sentByConnected);
  set<f64>(out, 10, access.collided);
  set<f64>(out, 11, access.lastUsed);
  delays.pool();
}

export function idlePreambles(access: usize): i32 {
  return changetype<Access>(access).contention.idle;
}

export function detectedPreambles(access: usize): i32 {
  return changetype<Access>(access).contention.detected;
}

/** Writes `out`: i32[pooled delays, their bins, timeline totals, its doublings]; the first and third are addresses. */
export function locateAccessTotals(address: usize, out: usize): void {
  const access = changetype<Access>(address);
  set<usize>(out, 0, access.delays.pooled);
  set<i32>(out, 1, access.delays.pooledBins);
  set<usize>(out, 2, access.timeline.totals);
  set<i32>(out, 3, access.timeline.doublings);
}
