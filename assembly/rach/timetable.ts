// When a pool's occasions start. They are numbered from 0, in f64, so that traffic may last for years.
import { Span } from "../core";
import { PoolSettings } from "./settings";

export class Timetable {

  @inline static startMs(pool: PoolSettings, occasion: f64): f64 {
    const spanMs = occasion * pool.periodMs;
    return pool.firstMs + (pool.occasionsPerPeriod == 1 ? spanMs : floor(spanMs / pool.occasionsPerPeriod));
  }

  /** The first occasion that starts at or after a time. */
  @inline static firstFrom(pool: PoolSettings, timeMs: f64): f64 {
    const occasion = ceil(((ceil(timeMs) - pool.firstMs) * pool.occasionsPerPeriod) / pool.periodMs);
    return occasion < 0 ? 0 : occasion;
  }

  /** Whether the first occasion from `timeMs` starts after a bound. */
  @inline static isAfter(pool: PoolSettings, timeMs: f64, boundMs: f64): bool {
    if (timeMs + pool.periodMs + 1 <= boundMs) return false;
    return Timetable.startMs(pool, Timetable.firstFrom(pool, timeMs)) > boundMs;
  }

  /** What rounding down took off an occasion's start, times the occasions in a period. */
  @inline static lag(pool: PoolSettings, occasion: f64, startMs: f64): f32 {
    return <f32>(occasion * pool.periodMs - (startMs - pool.firstMs) * pool.occasionsPerPeriod);
  }

  /** Moves each time on to an occasion, in a pool whose occasions come at each multiple of its period. */
  static delayToOccasions(pool: PoolSettings, timesMs: Span<f64>, count: i32): void {
    assert(
      pool.firstMs == pool.periodMs && pool.occasionsPerPeriod == 1,
      "occasions must be evenly spaced from 0",
    );
    const periodMs = f64x2.splat(pool.periodMs);
    for (let i = 0; i < count; i += 2) {
      const periods = f64x2.ceil(f64x2.div(timesMs.load4(i), periodMs));
      timesMs.store4(i, f64x2.pmax(f64x2.mul(periods, periodMs), periodMs));
    }
  }

  /** How many occasions have ended by a time. */
  static endedBy(pool: PoolSettings, timeMs: f64): f64 {
    return Timetable.firstFrom(pool, floor(timeMs) - pool.preambleMs + 1);
  }
}
