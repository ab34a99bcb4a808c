import { Lanes } from "../math/elementary";
import { LANES, get, load4, set, store4, within4 } from "../math/lanes";
import { reserve } from "../core/arena";
import { createAntenna } from "./antenna";
import { Layout, createLayout } from "./layout";
import { Receiver, createReceiver } from "./receiver";
import { OCTAVES_PER_DB } from "./shadowing";

/** How far a power may lie above the noise, so that sums stay within f32. */
export const MAX_SNR_DB: f32 = 280;

/**
 * The receiver on the caller's own devices, each in a direction of its own. Reads `powerDbm` and `anglesDeg`:
 * f32[count], `preamble`: i32[count] and `edgesDeg`: f64[beams], and overwrites `powerDbm`. Sets `served`: u8[count],
 * which starts at 0, to 1 for each device decoded. Returns -1, or the index of a power past `MAX_SNR_DB`.
 */
export function decodeDevices(
  served: usize,
  powerDbm: usize,
  anglesDeg: usize,
  preamble: usize,
  count: i32,
  edgesDeg: usize,
  beams: i32,
  spacing: f32,
  maxElements: i32,
  preambles: i32,
  noiseDbm: f32,
  sinrDb: f64,
  anyBeam: bool,
  cancellation: bool,
): i32 {
  const direction = reserve(<f64>count * 4);
  const limit = f32x4.splat(MAX_SNR_DB);
  for (let i = 0; i < count; i += LANES) {
    const snrDb = f32x4.sub(load4(powerDbm, i), f32x4.splat(noiseDbm));
    const tooStrong = i32x4.bitmask(v128.and(f32x4.gt(snrDb, limit), within4(i, count)));
    if (tooStrong) return i + ctz(tooStrong);
    store4(powerDbm, i, Lanes.exp2(f32x4.mul(snrDb, f32x4.splat(OCTAVES_PER_DB))));
    store4(direction, i, i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3)));
  }
  const layout = changetype<Layout>(
    createLayout(createAntenna(anglesDeg, count, spacing, maxElements), beams),
  );
  memory.copy(layout.edgesDeg, edgesDeg, beams * sizeof<f64>());
  layout.steer();
  const receiver = changetype<Receiver>(createReceiver(preambles, sinrDb, 1, anyBeam, cancellation));
  const decoded = reserve(<f64>count * 4);
  const found = receiver.decode(layout, powerDbm, direction, preamble, count, decoded);
  for (let k = 0; k < found; k++) set<u8>(served, get<i32>(decoded, k), 1);
  return -1;
}
