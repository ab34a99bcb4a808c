import { Span, allocate } from "../core";
import { LANES } from "../math/lanes";
import { Layout } from "./layout";

/** As in src/kernels/edges.ts. */
export const MAX_BEAMS = 128;

/** All that a base station learns from one slot. */
@unmanaged
export class Reception {
  /** By beam: the devices that it decoded. Each counts once, at `Layout.creditedBeam`. */
  decoded: Span<i32> = allocate<i32>(MAX_BEAMS);
  /** By beam: the preambles on which the senders' power was above the noise, whether any was decoded or not. */
  heard: Span<i32> = allocate<i32>(MAX_BEAMS);

  /** `totals` is that of contention.ts, and so includes the noise. */
  countHeard(layout: Layout, totals: Span<f32>, preambles: i32, noise: f32): void {
    const threshold = f32x4.splat(2 * noise);
    for (let b = 0; b < layout.patterns; b += LANES) {
      let count = i32x4.splat(0);
      for (let p = 0; p < preambles; p++)
        count = i32x4.sub(count, f32x4.gt(totals.load4(p * layout.rowLength + b), threshold));
      this.heard.store4(b, count);
    }
    for (let b = layout.patterns; b < layout.beams; b++) this.heard[b] = this.heard[b - layout.patterns];
  }

  countDecoded(layout: Layout, anyBeam: bool, direction: Span<i32>, decoded: Span<i32>, found: i32): void {
    for (let b = 0; b < layout.beams; b += LANES) this.decoded.store4(b, i32x4.splat(0));
    for (let k = 0; k < found; k++) {
      const beam = layout.creditedBeam(direction[decoded[k]], anyBeam);
      this.decoded[beam]++;
    }
  }
}
