// The frames that a memory has learned. One that came again would find its own devices there, and vouch for itself.
import { purposeOf } from "../../kernels/random.ts";
import { fingerprint } from "../fingerprint.ts";
import type { NamedFrame } from "./report-frames.ts";

/** A memory knows this many of its latest frames. */
const KNOWN_FRAMES = 65_536;
/** Frames with fewer detections can be alike by chance, so their numbers and their devices' names must agree too. */
const DISTINCT_DETECTIONS = 20;

export class LearnedFrames {
  /** Two words a frame, oldest first. */
  private words: number[];
  private readonly earlier = new Set<string>();

  constructor(saved: ArrayLike<number> = []) {
    this.words = Array.from(saved);
    for (let n = 0; n < saved.length; n += 2) this.earlier.add(`${saved[n]},${saved[n + 1]}`);
  }

  /** Adds a frame, unless it is one of those saved: then it returns false. A frame without devices teaches nothing. */
  add({ number, deviceIds, frame: { reports } }: NamedFrame): boolean {
    if (reports.devices === 0) return true;
    const isDistinct = reports.detections.sector.length >= DISTINCT_DETECTIONS;
    const words = fingerprint(reports, isDistinct ? 0 : purposeOf(JSON.stringify([number, deviceIds])));
    if (this.earlier.has(words.join())) return false;
    if (this.words.push(...words) > 4 * KNOWN_FRAMES) this.words = this.words.slice(-2 * KNOWN_FRAMES);
    return true;
  }

  save(): Int32Array {
    return Int32Array.from(this.words.slice(-2 * KNOWN_FRAMES));
  }
}
