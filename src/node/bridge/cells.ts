// An environment that the client steps. The body of each request starts with the environment's number, as an f64.
// The answer is always the state of all its cells, a column at a time:
//   f64 rewards, f64 of each of `reals`, u32 replications, u32 of each of `counts`, f32 observations, u8 terminated, u8 truncated
import { checkWhole } from "../../kernels/arguments.ts";
import { type Environment, checkAction } from "../../model/environment.ts";
import { HEADER_BYTES, Kind, blank } from "./pipe.ts";

/** By name, something true of a cell that is no part of its observation. */
type Facts = Record<string, (cell: number) => number>;

export interface Opened {
  environment: Environment;
  /** No observation is above this, or below 0. */
  highest: number;
  /** What each action does. */
  actions: unknown[];
  reals?: Facts;
  counts?: Facts;
}

export class ServedCells {
  /** What the client needs to read an answer. */
  readonly description: object;
  private readonly environment: Environment;
  private readonly answer: Buffer;
  private readonly rewards: Float64Array;
  private readonly replications: Uint32Array;
  private readonly facts: { values: Float64Array | Uint32Array; of: Facts[string] }[];
  private readonly observations: Float32Array;
  private readonly terminated: Uint8Array;
  private readonly truncated: Uint8Array;
  private readonly actions: Int32Array;
  private seed = 0;
  /** Episodes are numbered as they start, through all the cells. */
  private next = 0;

  constructor({ environment, highest, actions, reals = {}, counts = {} }: Opened) {
    const { cells, observed } = (this.environment = environment);
    const names = { reals: Object.keys(reals), counts: ["replication", ...Object.keys(counts)] };
    this.description = { observed, highest, actions, ...names };
    const cellBytes = 8 * (1 + names.reals.length) + 4 * (names.counts.length + observed.length) + 2;
    const { buffer } = (this.answer = blank(Kind.answer, cells * cellBytes));

    let offset = HEADER_BYTES;
    function column<T extends ArrayBufferView>(
      Type: new (buffer: ArrayBuffer, offset: number, length: number) => T,
      width = 1,
    ): T {
      const values = new Type(buffer as ArrayBuffer, offset, cells * width);
      offset += values.byteLength;
      return values;
    }
    this.rewards = column(Float64Array);
    this.facts = Object.values(reals).map((of) => ({ values: column(Float64Array), of }));
    this.replications = column(Uint32Array);
    this.facts.push(...Object.values(counts).map((of) => ({ values: column(Uint32Array), of })));
    this.observations = column(Float32Array, observed.length);
    this.terminated = column(Uint8Array);
    this.truncated = column(Uint8Array);
    this.actions = new Int32Array(cells);
  }

  /** After the number: a seed and the first replication as f64, each NaN to go on as before, and a u8 for each cell to reset. */
  reset(body: Buffer): Buffer {
    const given = (at: number, otherwise: number): number =>
      Number.isNaN(body.readDoubleLE(at)) ? otherwise : body.readDoubleLE(at);
    const [seed, next] = [given(8, this.seed), given(16, this.next)];
    checkWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
    checkWhole("replication", next, 0, 2 ** 32 - 1);
    [this.seed, this.next] = [seed, next];
    for (let cell = 0; cell < this.actions.length; cell++) if (body[24 + cell]) this.start(cell);
    return this.state();
  }

  /** After the number: an action for each cell, as f64. A cell whose episode had ended starts the next instead. */
  step(body: Float64Array): Buffer {
    const { environment, actions, terminated, truncated } = this;
    const choices = environment.choices[0];
    for (let cell = 0; cell < actions.length; cell++) actions[cell] = checkAction(body[1 + cell], choices);
    environment.step(actions);
    // These flags are still those of the last answer.
    for (let cell = 0; cell < actions.length; cell++)
      if (terminated[cell] | truncated[cell]) this.start(cell);
    return this.state();
  }

  private start(cell: number): void {
    this.replications[cell] = this.next++;
    this.environment.reset(cell, { seed: this.seed, replication: this.replications[cell] });
  }

  private state(): Buffer {
    const { environment } = this;
    this.rewards.set(environment.rewards);
    this.observations.set(environment.observations);
    this.terminated.set(environment.terminated);
    this.truncated.set(environment.truncated);
    for (const { values, of } of this.facts)
      for (let cell = 0; cell < values.length; cell++) values[cell] = of(cell);
    return this.answer;
  }
}
