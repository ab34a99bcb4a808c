import { createRandom } from "../kernels/random.ts";
import { exp } from "../wasm/math.ts";
import { type MethodOptions, methods } from "./classifiers/methods.ts";
import { fingerprint } from "./fingerprint.ts";
import type { Frame } from "./frame.ts";

/**
 * The lowest of a frame's log-odds that can be accepted while the expected false links, Σ (1 − q) over those
 * accepted, stay within `falseAlarm` of the expected weak links. Infinity if none can.
 */
function thresholdAt(falseAlarm: number, logOdds: Float32Array, frame: Frame): number {
  const { network, reports, measured } = frame;
  const rising = logOdds.toSorted();
  const weak = Float64Array.from(rising).map((score) => 1 / (1 + exp(score)));
  const links = network.siteX.length * network.sectorsPerSite * reports.devices;
  const knownWeak = links - measured.sector.length - rising.length;
  let allowed = falseAlarm * weak.reduce((sum, chance) => sum + chance, knownWeak);
  let threshold = Infinity;
  for (let k = rising.length - 1; k >= 0 && weak[k] <= allowed; k--) {
    allowed -= weak[k];
    if (rising[k] !== rising[k - 1]) threshold = rising[k];
  }
  return threshold;
}

/** For each unknown link, 1 if it is called strong. Only a calibrated method can aim at `falseAlarm`. */
export function decide(
  scheme: MethodOptions,
  frame: Frame,
  scores: Float32Array,
  { seed = 1, falseAlarm }: { seed?: number; falseAlarm?: number },
): Uint8Array {
  const method = methods[scheme.type];
  const threshold =
    falseAlarm !== undefined && method.calibrated
      ? thresholdAt(falseAlarm, scores, frame)
      : method.threshold(scheme, frame.network, frame);
  const strong = new Uint8Array(scores.length);
  for (let k = 0; k < scores.length; k++) strong[k] = Number(scores[k] >= threshold);

  const heads = method.coin?.(scheme) ?? 0;
  if (heads === 0) return strong;
  // The frame itself picks the stream, so that its tosses do not depend on the frames before it.
  const tosses = createRandom({ seed, stream: `coin ${fingerprint(frame.reports).join()}` }).uniforms(
    scores.length,
  );
  return strong.map((called, k) => called | Number(tosses[k] < heads));
}
