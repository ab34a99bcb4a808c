// Simulated tables of received power, whose gaps have known answers.
import { createRandom } from "../src/kernels/random.ts";

export interface Survey {
  matrix: { rows: number; columns: number; values: Float64Array };
  truth: Float64Array;
  /** For each cell, 1 if the receiver took no measurement. The other gaps were too weak to hear. */
  notMeasured: Uint8Array;
}

export interface SurveyOptions {
  seed?: number;
  /** The share of the links that is strong enough to hear. */
  heardShare?: number;
  /** The receivers' sensitivities differ by this deviation. */
  floorSpreadDb?: number;
  noiseDb?: number;
  /** A loss of each link that is fixed for a device, and that other devices say nothing about. */
  shadowingDb?: number;
  /** Rows from each device, all with the same receivers present. */
  repeats?: number;
  /** The rows fall into days, on each of which a receiver is off with this chance. None is off on all. */
  days?: number;
  offShare?: number;
  /** The rows go through these storeys in turn, and each has receivers. There is 15 dB of loss for each between them. */
  storeys?: number;
  /** The devices are the points of one drive, this far apart. */
  stepM?: number;
  /** The area is 1 km long and this wide. */
  widthM?: number;
}

/**
 * Senders and receivers in a square kilometre: 35 dB a decade, 3 dB between receivers and 2 dB of noise.
 * Each link is measured with the chance `presentShare`.
 */
export function survey(
  rows: number,
  columns: number,
  presentShare: number,
  options: SurveyOptions = {},
): Survey {
  const { seed = 1, heardShare = 1, floorSpreadDb = 0, noiseDb = 2, shadowingDb = 0, repeats = 1 } = options;
  const { days = 1, offShare = 0, storeys = 1, stepM, widthM = 1000 } = options;
  const random = createRandom({ seed, stream: "survey" });
  const [receivers, offsets] = [random.uniforms(2 * columns), random.normals(columns)];
  const [senders, noise] = [random.uniforms(2 * rows), random.normals(rows * columns)];
  const links = Math.ceil(rows / repeats) * columns;
  const present = Uint8Array.from({ length: links }, () => Number(random.uniform() < presentShare));
  const [shadowing, floors] = [random.normals(links), random.normals(columns)];
  const isOff = Array.from({ length: columns }, () => {
    const sureDay = random.integer(days);
    return Array.from({ length: days }, (_, day) => random.uniform() < offShare && day !== sureDay);
  });

  for (let i = 1, heading = 0; stepM && i < rows; i++) {
    heading += random.uniform(-0.3, 0.3);
    const [x, y] = [
      senders[2 * i - 2] + (stepM / 1000) * Math.cos(heading),
      senders[2 * i - 1] + (stepM / widthM) * Math.sin(heading),
    ];
    const isInside = x > 0 && x < 1 && y > 0 && y < 1;
    if (!isInside) heading += Math.PI;
    senders.set(isInside ? [x, y] : senders.subarray(2 * i - 2, 2 * i), 2 * i);
  }

  const [truth, notMeasured] = [new Float64Array(rows * columns), new Uint8Array(rows * columns)];
  for (let cell = 0; cell < truth.length; cell++) {
    const [row, j] = [Math.floor(cell / columns), cell % columns];
    const i = Math.floor(row / repeats);
    const metres = Math.hypot(
      1000 * (senders[2 * i] - receivers[2 * j]),
      widthM * (senders[2 * i + 1] - receivers[2 * j + 1]),
    );
    const lossDb =
      35 * Math.log10(10 + metres) + 15 * Math.abs(Math.floor((row * storeys) / rows) - (j % storeys));
    truth[cell] =
      -30 - lossDb + 3 * offsets[j] + shadowingDb * shadowing[i * columns + j] + noiseDb * noise[cell];
    notMeasured[cell] = Number(!present[i * columns + j] || isOff[j][Math.floor((row * days) / rows)]);
  }
  const floorDb = heardShare < 1 ? truth.toSorted()[Math.floor((1 - heardShare) * truth.length)] : -Infinity;
  const values = truth.map((y, cell) =>
    notMeasured[cell] || y < floorDb + floorSpreadDb * floors[cell % columns] ? NaN : y,
  );
  return { matrix: { rows, columns, values }, truth, notMeasured };
}

/** The errors of `filled` over those gaps that `counts` passes and that have a truth and an estimate. */
export function gapErrors(
  { matrix, truth }: Pick<Survey, "matrix" | "truth">,
  filled: Float64Array,
  counts: (cell: number) => unknown = () => true,
): { rmseDb: number; biasDb: number } {
  let [cells, sum, squares] = [0, 0, 0];
  truth.forEach((y, cell) => {
    const error = filled[cell] - y;
    if (!Number.isNaN(matrix.values[cell]) || Number.isNaN(error) || !counts(cell)) return;
    cells++;
    sum += error;
    squares += error * error;
  });
  return { rmseDb: Math.sqrt(squares / cells), biasDb: sum / cells };
}
