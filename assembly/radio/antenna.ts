import { Span, reserve } from "../core";
import { LANES } from "../math/lanes";
import { Lanes } from "../math/elementary";

/** The base station's array, and the directions in which devices can lie. Devices hold an index into these. */
@unmanaged
export class Antenna {
  /** By direction: its angle in turns, its sine and its cosine. */
  turns: Span<f32> = reserve<f32>(this.directions);
  sines: Span<f32> = reserve<f32>(this.directions);
  cosines: Span<f32> = reserve<f32>(this.directions);

  /** `spacing` is between elements, in wavelengths. */
  constructor(
    anglesDeg: Span<f32>,
    public directions: i32,
    public spacing: f32,
    public maxElements: i32,
  ) {
    for (let i = 0; i < directions; i += LANES) {
      const turns = f32x4.div(anglesDeg.load4(i), f32x4.splat(360));
      this.turns.store4(i, turns);
      this.sines.store4(i, Lanes.sinTurns(turns));
      this.cosines.store4(i, Lanes.cosTurns(turns));
    }
  }
}
