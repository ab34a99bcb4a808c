// Capture: a receiver decodes a sender that is a margin c above the others, who then leave no trace in its report.
import { Span, allocate, reserve } from "../core";
import { Detections, Frame, Network } from "./frame";

/** The detections by sector and slot. Word w of a sector holds 64 slots, and has the index `sector * words + w`. */
@unmanaged
export class Decoded {
  words: i32 = this.network.slotWords / 2;
  /** By word: the slots in which the sector decoded a device, and the number of the first such detection. */
  slots: Span<u64> = allocate<u64>(this.network.sectors, this.words);
  private first: Span<i32> = reserve<i32>(this.network.sectors, this.words);

  constructor(
    private network: Network,
    public detections: Detections,
  ) {
    const words = network.slotWords / 2;
    for (let d = detections.count - 1; d >= 0; d--) {
      const slot = detections.slot[d];
      const word = detections.sector[d] * words + (slot >> 6);
      this.slots[word] |= (<u64>1) << slot;
      this.first[word] = d;
    }
  }

  /** The gain decoded in the earliest of `slots`, which must be some of the word's. */
  @inline gainDb(word: i32, slots: u64): f32 {
    return this.detections.gainDb[this.detection(word, slots)];
  }

  /** Likewise, the number of that detection. */
  @inline detection(word: i32, slots: u64): i32 {
    return this.first[word] + <i32>popcnt(this.slots[word] & ((slots & -slots) - 1));
  }

  /** Those of `slots` in which the sector decoded a gain of `leastDb` or more. */
  atLeast(word: i32, slots: u64, leastDb: f32): u64 {
    let found: u64 = 0;
    for (let rest = slots & this.slots[word]; rest; rest &= rest - 1) {
      if (this.gainDb(word, rest) >= leastDb) found |= rest & -rest;
    }
    return found;
  }
}

export function indexDetections(network: Network, detections: Detections): Decoded {
  return new Decoded(network, detections);
}

/**
 * Looks at each measured link in the slots in which its device is known to have sent. Where the sector decoded another
 * device, that one's lead in dB is counted in `leads`, a histogram from 0. Returns how often the sector collided instead.
 */
export function countCaptures(leads: Span<f64>, bins: i32, binDb: f32, frame: Frame, decoded: Decoded): f64 {
  const words = decoded.words;
  const decodedDevice = decoded.detections.device;
  let collided: i64 = 0;
  for (let j = 0; j < frame.devices; j++) {
    for (let w = 0; w < words; w++) {
      const sent = frame.sent.as<u64>()[j * words + w];
      for (let k = frame.measured.start[j], end = frame.measured.start[j + 1]; k < end && sent; k++) {
        const word = frame.measured.sector[k] * words + w;
        collided += <i64>popcnt(sent & frame.collisions.as<u64>()[word]);
        for (let slots = sent & decoded.slots[word]; slots; slots &= slots - 1) {
          if (decodedDevice[decoded.detection(word, slots)] == j) continue;
          const bin = min(max(<i32>((decoded.gainDb(word, slots) - frame.gainDb[k]) / binDb), 0), bins - 1);
          leads[bin]++;
        }
      }
    }
  }
  return <f64>collided;
}

/** Adds to `open` the cells whose decoded gain could hide a strong sender. */
export function openCapturedCells(open: Span<u32>, network: Network, decoded: Decoded, captureDb: f32): void {
  const sets = open.as<u64>();
  for (let word = 0; word < network.sectors * decoded.words; word++)
    sets[word] |= decoded.atLeast(word, ~0, network.thresholdDb + captureDb);
}
