import { Lanes } from "../math/elementary";
import { LANES, load4, store4 } from "../math/lanes";
import { create, reserve } from "../core/arena";

/** The base station's array, and the directions in which devices can lie. Devices hold an index into these. */
@unmanaged
export class Antenna {
  /** Between elements, in wavelengths. */
  spacing: f32;
  maxElements: i32;
  directions: i32;
  /** f32[directions]: each direction's angle in turns, its sine and its cosine. */
  turns: usize;
  sines: usize;
  cosines: usize;
}

export function createAntenna(anglesDeg: usize, directions: i32, spacing: f32, maxElements: i32): usize {
  const antenna = create<Antenna>();
  antenna.spacing = spacing;
  antenna.maxElements = maxElements;
  antenna.directions = directions;
  antenna.turns = reserve(<f64>directions * 4);
  antenna.sines = reserve(<f64>directions * 4);
  antenna.cosines = reserve(<f64>directions * 4);
  for (let i = 0; i < directions; i += LANES) {
    const turns = f32x4.div(load4(anglesDeg, i), f32x4.splat(360));
    store4(antenna.turns, i, turns);
    store4(antenna.sines, i, Lanes.sinTurns(turns));
    store4(antenna.cosines, i, Lanes.cosTurns(turns));
  }
  return changetype<usize>(antenna);
}
