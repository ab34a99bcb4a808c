// Trains the network of assembly/completion/hearing.ts, which judges each cell of a row from the row's other cells.
import type { Positions, SparseMatrix } from "../../kernels/factorisation.ts";
import { createRandom, purposeOf } from "../../kernels/random.ts";
import { log } from "../../wasm/math.ts";
import type { Handle } from "../../wasm/module.ts";
import { columnCounts, shuffledIndices, standardised } from "../cells.ts";
import type { Job } from "../job.ts";

/** What the rest of its row says about each cell, [rows][columns]. */
export interface Judgement {
  /** The rows that were judged. */
  rows: Int32Array;
  /** That the receiver hears the row. */
  logOdds: Float32Array;
  /** The power if it does. */
  powerDb: Float32Array;
}

const FOLDS = 5;
const BATCH = 32;
const EPOCHS = 8;
const LEAST_STEPS = 150;
const MOST_STEPS = 5000;
/** The first step size, which falls in a line to zero. */
const RATE = 0.02;
/** The weight decay, times the rows: a short table needs more. */
const DECAY = 600;
const MOST_DECAY = 5;
/** Of a hidden unit's sum, before training. */
const START_DEVIATION = 0.5;

/** For each column, the log-odds that it has a value in a row for which it was not off. */
function baseLogOdds(matrix: SparseMatrix, off: Positions): Float32Array {
  const listening = new Int32Array(matrix.columns).fill(matrix.rows);
  for (const j of off.column) listening[j]--;
  return Float32Array.from(columnCounts(matrix), (heard, j) =>
    log((heard + 0.5) / (listening[j] - heard + 0.5)),
  );
}

export class Network {
  private readonly survey: Handle<"Survey">;
  private readonly base: Float32Array;
  private readonly means: Float64Array;
  private readonly scale: number;
  private readonly order: Int32Array;
  private readonly judgement: Judgement;

  /** `off` lists the gaps of receivers that were off. It lives in the engine's arena, until the caller's scope ends. */
  constructor(
    private readonly job: Job,
    private readonly matrix: SparseMatrix,
    off: Positions = { start: new Int32Array(matrix.rows + 1), column: new Int32Array(0) },
  ) {
    const { rows, columns } = matrix;
    const { entries, means, scale } = standardised(matrix);
    [this.means, this.scale, this.base] = [means, scale, baseLogOdds(matrix, off)];
    this.survey = job.engine.create("Survey", {
      columns,
      known: { lines: rows, start: entries.start, index: entries.column },
      values: entries.value,
      offsets: this.base,
      ignored: { lines: rows, start: off.start, index: off.column },
    });
    this.order = shuffledIndices(rows, createRandom({ seed: job.seed, stream: "hearing" }));
    const [logOdds, powerDb] = [0, 0].map(() => new Float32Array(rows * columns));
    this.judgement = { rows: this.order, logOdds, powerDb };
  }

  private async train(rows: Int32Array, mostSteps: number): Promise<Handle<"Hearing">> {
    const { engine, seed } = this.job;
    const { wasm } = engine;
    const stream = wasm.createStream();
    wasm.seedStream(stream, seed, 0, purposeOf("hearing weights"));
    const cellsARow = this.matrix.entries.value.length / this.matrix.rows;
    const network = wasm.createHearing(this.survey, stream, START_DEVIATION / Math.sqrt(1 + cellsARow));
    const steps = Math.min(Math.max(Math.ceil((EPOCHS * rows.length) / BATCH), LEAST_STEPS), mostSteps);
    const [batch, span] = [new Int32Array(BATCH), engine.reserve(Int32Array, BATCH)];
    const decay = Math.min(DECAY / rows.length, MOST_DECAY);
    for (let step = 0; step < steps && rows.length > 0; step++) {
      for (let i = 0; i < BATCH; i++) batch[i] = rows[(step * BATCH + i) % rows.length];
      engine.overwrite(span, batch);
      wasm.trainHearing(network, span, BATCH, RATE * (1 - step / steps), decay);
      if (step % 16 === 0) await this.job.pause();
    }
    return network;
  }

  private async predict(network: Handle<"Hearing">, rows: Int32Array): Promise<void> {
    const { engine } = this.job;
    const { columns } = this.matrix;
    const { base, means, scale, judgement } = this;
    const stride = 4 * Math.ceil(columns / 4);
    const size = 8 * BATCH;
    const spans = [0, 0].map(() => engine.reserve(Float32Array, size * stride));
    for (let first = 0; first < rows.length; first += size) {
      const batch = rows.subarray(first, first + size);
      engine.wasm.predictHearing(spans[0], spans[1], network, engine.upload(batch), batch.length);
      const [logOdds, values] = spans.map((span) => engine.view(Float32Array, span, size * stride));
      for (let i = 0; i < batch.length; i++) {
        for (let j = 0, cell = batch[i] * columns; j < columns; j++, cell++) {
          judgement.logOdds[cell] = base[j] + logOdds[i * stride + j];
          judgement.powerDb[cell] = means[j] + scale * values[i * stride + j];
        }
      }
      await this.job.pause();
    }
  }

  /** Judges each fifth of the rows by a network that learned from the others, until it has `mostRows`. */
  async judge(mostRows = Infinity, mostSteps = MOST_STEPS): Promise<Judgement> {
    const { order, job } = this;
    const count = Math.min(order.length, mostRows);
    const size = Math.ceil(order.length / FOLDS);
    for (let first = 0; first < count; first += size) {
      const others = order.filter((_, i) => i < first || i >= first + size);
      await job.engine.scoped(async () =>
        this.predict(
          await this.train(others, mostSteps),
          order.subarray(first, Math.min(first + size, count)),
        ),
      );
      job.report(Math.min(1, (first + size) / count));
    }
    return { ...this.judgement, rows: order.subarray(0, count) };
  }
}
