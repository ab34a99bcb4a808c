// The factors of a graph, laid out for propagation four at a time.
import { Span, reserve } from "../../core";
import { LANES, counting4 } from "../../math/lanes";

/** Variables 0-3 are true and 4-7 false. Each lane has its own, so that no lane waits for another's store. */
export const CERTAIN = 0;
export const ABSENT = 4;
export const FIRST_LINK = 8;

/**
 * A row holds one edge of each factor, as four vectors: its link variable, its slot variable (i32),
 * and `MESSAGES` after each of those, the odds ratio that the factor last sent it (f32).
 */
export const LINKS = 0;
export const SLOTS = LANES;
export const MESSAGES = 2 * LANES;
export const ROW = 4 * LANES;

/** Four factors, one a lane. One with fewer edges than `rows` is padded with absent ones. */
@unmanaged
export class Batch {
  /** 1 where the report is a collision that known senders do not explain; 0 where nobody else can have been there. */
  needsOne: v128;
  /** 1 where it is two senders short. */
  needsTwo: v128;
  edges: Span<i32> = reserve<i32>(this.rows, ROW);

  /** `missing` has the senders that each factor is short of. Every edge starts absent. */
  constructor(
    public rows: i32,
    missing: v128,
  ) {
    const ones = f32x4.splat(1);
    this.needsOne = v128.and(ones, i32x4.gt_s(missing, i32x4.splat(0)));
    this.needsTwo = v128.and(ones, i32x4.gt_s(missing, i32x4.splat(1)));
    for (let row = this.edges, end = row.from(rows * ROW); row < end; row = row.from(ROW)) {
      row.store4(LINKS, counting4(ABSENT));
      row.store4(SLOTS, counting4(ABSENT));
      row.store4(LINKS + MESSAGES, ones);
      row.store4(SLOTS + MESSAGES, ones);
    }
  }
}

/** Sets an absent edge, given as its row from its own lane on. Either variable may be `CERTAIN`. */
export function setEdge(edge: Span<i32>, link: i32, slot: i32): void {
  const ownCertain = CERTAIN + edge[LINKS] - ABSENT;
  edge[LINKS] = select(ownCertain, link, link == CERTAIN);
  edge[SLOTS] = select(ownCertain, slot, slot == CERTAIN);
}
