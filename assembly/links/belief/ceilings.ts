// Under capture, a sector that decoded a gain g while a device sent has at most g − c from that device. The less room
// that leaves above the threshold, the less likely the link is strong.
import { Span, reserve } from "../../core";
import { Lanes } from "../../math/elementary";
import { Decoded } from "../capture";
import { Frame } from "../frame";

/** The room is taken to be this much more, since the gains and c are not exact. */
const CEILING_SLACK_DB: f32 = 0.25;

function meanMarginDb(frame: Frame): f32 {
  const links = frame.measured.start[frame.devices];
  let totalDb = 1.0;
  for (let k = 0; k < links; k++) totalDb += max(frame.gainDb[k] - frame.network.thresholdDb, 0);
  return <f32>(totalDb / (links + 1));
}

/**
 * For each unknown link, the chance that it lies below its ceiling if it is strong.
 * Its margin over the threshold is taken as exponential, with the mean of the measured links.
 */
export function chancesBelowCeiling(frame: Frame, decoded: Decoded): Span<f32> {
  const words = decoded.words;
  const chance = reserve<f32>(frame.unknown.start[frame.devices]);
  const floorDb = frame.network.thresholdDb + frame.captureDb - CEILING_SLACK_DB;
  const scale = <f32>-Math.LOG2E / meanMarginDb(frame);
  for (let j = 0; j < frame.devices; j++) {
    for (let k = frame.unknown.start[j], end = frame.unknown.start[j + 1]; k < end; k++) {
      let weakestDb = f32.MAX_VALUE;
      for (let w = 0; w < words; w++) {
        const word = frame.unknown.sector[k] * words + w;
        let slots = frame.sent.as<u64>()[j * words + w] & decoded.slots[word];
        for (; slots; slots &= slots - 1) weakestDb = min(weakestDb, decoded.gainDb(word, slots));
      }
      const above = Lanes.exp2(f32x4.splat(max((weakestDb - floorDb) * scale, -30)));
      chance[k] = 1 - f32x4.extract_lane(above, 0);
    }
  }
  return chance;
}
