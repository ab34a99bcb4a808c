import { Span, reserve } from "../core";
import { LANES, counting4, within4 } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { Antenna } from "./antenna";
import { Layout } from "./layout";
import { Receiver } from "./receiver";
import { OCTAVES_PER_DB } from "./shadowing";

/** How far a power may lie above the noise, so that sums stay within f32. */
export const MAX_SNR_DB: f32 = 280;

/**
 * The receiver on the caller's own devices, each in a direction of its own. It overwrites `powerDbm`.
 * Sets `served`, which starts at 0, to 1 for each device decoded. Returns -1, or the index of a power past `MAX_SNR_DB`.
 */
export function decodeDevices(
  served: Span<u8>,
  powerDbm: Span<f32>,
  anglesDeg: Span<f32>,
  preamble: Span<i32>,
  count: i32,
  edgesDeg: Span<f64>,
  beams: i32,
  spacing: f32,
  maxElements: i32,
  preambles: i32,
  noiseDbm: f32,
  sinrDb: f64,
  anyBeam: bool,
  cancellation: bool,
): i32 {
  const direction = reserve<i32>(count);
  const power = powerDbm;
  const limit = f32x4.splat(MAX_SNR_DB);
  for (let i = 0; i < count; i += LANES) {
    const snrDb = f32x4.sub(powerDbm.load4(i), f32x4.splat(noiseDbm));
    const tooStrong = i32x4.bitmask(v128.and(f32x4.gt(snrDb, limit), within4(i, count)));
    if (tooStrong) return i + ctz(tooStrong);
    power.store4(i, Lanes.exp2(f32x4.mul(snrDb, f32x4.splat(OCTAVES_PER_DB))));
    direction.store4(i, counting4(i));
  }
  const layout = new Layout(
    new Antenna(anglesDeg, count, 1, { spacing, maxElements, arrayGain: false, backGain: 1 }),
    beams,
  );
  layout.steer(edgesDeg, beams);
  const receiver = new Receiver({ preambles, noise: 1, sinrDb, anyBeam, cancellation });
  const decoded = reserve<i32>(count);
  const found = receiver.decode(layout, { power, direction, preamble, count }, decoded);
  for (let k = 0; k < found; k++) served[decoded[k]] = 1;
  return -1;
}
