import { Span, allocate, reserve } from "../core";
import { LANES } from "../math/lanes";
import { Antenna } from "./antenna";
import { Cell } from "./cell";
import { Layout } from "./layout";

/** Beams in all the layouts that are kept. */
const KEPT_BEAMS = 512;

function hashOf(edgesDeg: Span<f64>, beams: i32): u32 {
  let hash: u32 = 0;
  for (let b = 0; b < beams; b++) hash = (rotl(hash, 15) ^ reinterpret<u32>(<f32>edgesDeg[b])) * 0x9e3779b1;
  return hash;
}

/**
 * Layouts by their edges. Controllers come back to the same ones, and a layout keeps the gains that it has worked out.
 * Edges get a layout of their own only when they come a second time: those that never do share one, which stays in cache.
 */
@unmanaged
export class RecentLayouts {
  private count: i32 = KEPT_BEAMS / this.maxBeams;
  /** A ring of the hashes of recent edges, each with its layout. */
  private hashes: Span<u32> = allocate<u32>(this.count);
  private layouts: Span<Layout> = reserve<Layout>(this.count);
  private oldest: i32;
  private shared: Layout = new Layout(this.antenna, this.maxBeams);
  private latest: Layout = this.shared;

  constructor(
    private antenna: Antenna,
    private maxBeams: i32,
  ) {
    assert(this.count % LANES == 0);
    for (let i = 0; i < this.count; i++) this.layouts[i] = new Layout(antenna, maxBeams);
  }

  /** The layout with these edges, good until the next call. */
  find(edgesDeg: Span<f64>, beams: i32): Layout {
    if (this.latest.hasEdges(edgesDeg, beams)) return this.latest;
    const layout = this.layoutFor(hashOf(edgesDeg, beams));
    if (!layout.hasEdges(edgesDeg, beams)) layout.steer(edgesDeg, beams);
    return (this.latest = layout);
  }

  private layoutFor(hash: u32): Layout {
    for (let i = 0; i < this.count; i += LANES) {
      const same = i32x4.bitmask(i32x4.eq(this.hashes.load4(i), i32x4.splat(hash)));
      if (same) return this.layouts[i + ctz(same)];
    }
    this.hashes[this.oldest] = hash;
    this.oldest = (this.oldest + 1) % this.count;
    return this.shared;
  }
}

/** `maxBeams` is a power of two, up to 128. */
export function createRecentLayouts(cell: Cell, maxBeams: i32): RecentLayouts {
  return new RecentLayouts(cell.antenna, maxBeams);
}
