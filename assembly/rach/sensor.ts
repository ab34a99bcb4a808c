import { Span, reserve } from "../core";
import { PoolSettings } from "./settings";
import { Timetable } from "./timetable";

/** What the base station has seen of one pool since it last looked. A controller is given nothing else. */
export const enum Seen {
  occasions,
  /** Preambles on which nobody was heard, those that were detected, and those that were given a grant. */
  idle,
  detected,
  granted,
  /** Msg3s that were decoded, and grants on which none was. */
  msg3Decoded,
  msg3Lost,
  count,
}

/** The most occasions whose Msg3s are still to come. With more, the oldest are reported early. */
const AWAITED = 256;

/** Gathers what is `Seen` of one pool. */
@unmanaged
export class Sensor {
  private occasionsBefore: f64;
  private heard: f64;
  private detected: f64;
  private grants: f64;
  private msg3Decoded: f64;
  private msg3Lost: f64;
  /** A ring, by occasion: when its last Msg3 ends, how many were decoded, and how many grants were lost. */
  private dueMs: Span<f64> = reserve<f64>(AWAITED);
  private dueDecoded: Span<i32> = reserve<i32>(AWAITED);
  private dueLost: Span<i32> = reserve<i32>(AWAITED);
  private oldest: i32;
  private awaited: i32;

  constructor(private pool: PoolSettings) {}

  restart(): void {
    this.occasionsBefore = this.awaited = 0;
    this.forget();
  }

  private forget(): void {
    this.heard = this.detected = this.grants = this.msg3Decoded = this.msg3Lost = 0;
  }

  addPreambles(heard: i32, detected: i32, grants: i32): void {
    this.heard += heard;
    this.detected += detected;
    this.grants += grants;
  }

  /** The base station learns what became of an occasion's grants only once their Msg3s have ended. */
  addMsg3s(endMs: f64, decoded: i32, lost: i32): void {
    if (this.awaited == AWAITED) this.takeOldest();
    const slot = (this.oldest + this.awaited++) & (AWAITED - 1);
    this.dueMs[slot] = endMs;
    this.dueDecoded[slot] = decoded;
    this.dueLost[slot] = lost;
  }

  private takeOldest(): void {
    this.msg3Decoded += this.dueDecoded[this.oldest];
    this.msg3Lost += this.dueLost[this.oldest];
    this.oldest = (this.oldest + 1) & (AWAITED - 1);
    this.awaited--;
  }

  /** Writes what has been seen up to a time, but before the occasion `unheard`, and starts counting anew. */
  report(nowMs: f64, unheard: f64, seen: Span<f64>): void {
    while (this.awaited > 0 && this.dueMs[this.oldest] <= nowMs) this.takeOldest();
    const occasions = min(Timetable.endedBy(this.pool, nowMs), unheard) - this.occasionsBefore;
    this.occasionsBefore += occasions;
    seen[Seen.occasions] = occasions;
    seen[Seen.idle] = occasions * this.pool.preambles - this.heard;
    seen[Seen.detected] = this.detected;
    seen[Seen.granted] = this.grants;
    seen[Seen.msg3Decoded] = this.msg3Decoded;
    seen[Seen.msg3Lost] = this.msg3Lost;
    this.forget();
  }
}
