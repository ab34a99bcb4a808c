import { Span, reserve } from "../core";
import { LANES } from "../math/lanes";
import { Lanes } from "../math/elementary";

/** How beams are formed. */
@unmanaged
export class ArraySettings {
  /** Between elements, in wavelengths. */
  spacing: f32;
  maxElements: i32;
  /** Whether a beam's gain is multiplied by its number of elements. */
  arrayGain: bool;
  /** What multiplies the gain in the half-plane behind a beam. A lone beam has no back. */
  backGain: f32;
}

/** The base station's array, and the directions in which devices can lie. Devices hold an index into these. */
@unmanaged
export class Antenna {
  /** By direction: its angle in turns, its sine and its cosine. */
  turns: Span<f32> = reserve<f32>(this.directions);
  sines: Span<f32> = reserve<f32>(this.directions);
  cosines: Span<f32> = reserve<f32>(this.directions);

  /** The directions are shared evenly among the sectors, in order. */
  constructor(
    anglesDeg: Span<f32>,
    public directions: i32,
    public sectors: i32,
    public array: ArraySettings,
  ) {
    for (let i = 0; i < directions; i += LANES) {
      const turns = f32x4.div(anglesDeg.load4(i), f32x4.splat(360));
      this.turns.store4(i, turns);
      this.sines.store4(i, Lanes.sinTurns(turns));
      this.cosines.store4(i, Lanes.cosTurns(turns));
    }
  }
}
