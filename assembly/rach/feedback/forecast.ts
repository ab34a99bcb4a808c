import { Span, allocate } from "../../core";

/** A wait of no length is spread over this many steps, so that it has a rate. */
const NARROWEST = 1.0 / 64;

/**
 * The devices expected back at each coming step, which is an occasion or a period of the broadcast. The ring holds the
 * changes in their rate, so a booking costs the same however widely it is spread.
 */
@unmanaged
export class Forecast {
  private mask: i32 = -1 >>> clz(<i32>this.mostSteps + 4);
  private changes: Span<f64> = allocate<f64>(this.mask + 1);
  private now: i32;
  private rate: f64;
  /** The steps until the last change, and all who are expected by then. */
  steps: i32;
  total: f64;

  constructor(private mostSteps: f64) {}


  @inline private change(step: f64, by: f64): void {
    const whole = <i32>step;
    const later = by * (step - whole);
    const first = (this.now + whole) & this.mask;
    const second = (first + 1) & this.mask;
    this.changes[first] += by - later;
    this.changes[second] += later;
  }

  /** Spreads devices evenly over `width` steps. The next step lasts from 1 to 2, and none is booked before it. */
  @inline book(devices: f64, from: f64, width: f64): void {
    if (from < 1) from = 1;
    if (width < NARROWEST) width = NARROWEST;
    assert(from + width + 1 <= this.mask, "a booking must fit in the ring");
    this.change(from, devices / width);
    this.change(from + width, -devices / width);
    this.steps = max(this.steps, <i32>(from + width) + 1);
    this.total += devices;
  }

  /** Moves on a step, and returns the devices expected in it. */
  @inline advance(): f64 {
    if (this.steps == 0) return 0;
    const now = (this.now = (this.now + 1) & this.mask);
    const due = (this.rate += this.changes[now]);
    this.changes[now] = 0;
    this.total -= due;
    if (--this.steps == 0) this.rate = this.total = 0;
    return due;
  }

  /** The devices expected this many steps from now. */
  ahead(steps: i32): f64 {
    let rate = this.rate;
    for (let k = 1; k <= steps; k++) rate += this.changes[(this.now + k) & this.mask];
    return rate;
  }

  scale(share: f64): void {
    for (let k = 1; k <= this.steps; k++) this.changes[(this.now + k) & this.mask] *= share;
    this.rate *= share;
    this.total *= share;
  }

  clear(): void {
    this.scale(0);
    this.steps = 0;
  }
}
