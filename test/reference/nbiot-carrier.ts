// The cell of the NB-IoT reference, and the one carrier on which it books every message.

/** The SIB2-NB of a commercial cell. A list has one value a coverage level, and times are in ms. */
export const COMMERCIAL_CELL = {
  /** nprach-Periodicity, nprach-StartTime, numRepetitionsPerPreambleAttempt and the contention subcarriers. */
  period: [640, 640, 640],
  start: [8, 64, 128],
  reps: [2, 8, 32],
  preambles: [12, 12, 12],
  /** maxNumPreambleAttemptCE and preambleTransMax-CE. */
  tries: [4, 4, 4],
  maxTx: 6,
  /** The search space: npdcch-NumRepetitions-RA, npdcch-StartSF-CSS-RA and npdcch-Offset-RA. */
  rmax: [8, 16, 128],
  g: [2, 2, 2],
  alpha: [1 / 8, 0, 0],
  /** The response window and the contention timer, in periods of the search space. */
  window: [10, 5, 5],
  timer: [32, 32, 32],
  /** In dBm: the thresholds between levels, nrs-Power and the preamble's target power. Then its ramping step in dB. */
  rsrp: [-108, -118],
  nrs: 29,
  target: -112,
  step: 2,
};

export type Cell = typeof COMMERCIAL_CELL;

export const LEVELS = [0, 1, 2];
const MSG3_MS = [8, 48, 192];
/** The downlink subframes in every 20 ms that carry no broadcast or synchronisation. They are numbered in turn. */
const USABLE = [1, 2, 3, 6, 7, 8, 11, 12, 13, 14, 16, 17, 18, 19];
const msOf = (index: number): number => 20 * Math.floor(index / 14) + USABLE[index % 14];
const indexAt = (ms: number): number => 14 * Math.floor(ms / 20) + USABLE.filter((u) => u < ms % 20).length;

export function preambleMs({ reps }: Cell, level: number): number {
  return Math.ceil(5.6 * reps[level] - 1e-9) + (reps[level] > 64 ? 40 : 0);
}

/** The uplink subcarriers that the preambles leave for Msg3. */
export function lanesOf(cell: Cell): number {
  const share = (level: number): number =>
    ((cell.preambles[level] / 4) * preambleMs(cell, level)) / cell.period[level];
  return Math.floor(12 - LEVELS.reduce((sum, level) => sum + share(level), 0));
}

export class Carrier {
  /** 1 for each usable downlink subframe that is booked, and the lanes that are booked in each uplink millisecond. */
  private readonly down: Uint8Array;
  private readonly up: Uint8Array;
  private readonly lanes: number;

  /** A control message takes `rmax / dciDivisor` subframes. A `free` carrier has room for everything. */
  constructor(
    private readonly cell: Cell,
    horizonMs: number,
    private readonly dciDivisor: number,
    private readonly free: boolean,
  ) {
    this.down = new Uint8Array(horizonMs);
    this.up = new Uint8Array(horizonMs);
    this.lanes = lanesOf(cell);
  }

  private isFree(index: number, subframes: number): boolean {
    return this.free || !this.down.subarray(index, index + subframes).includes(1);
  }

  /** Books a control message and its data, and returns when the data ends, or -1. */
  bookDown(level: number, earliestMs: number, deadlineMs: number, subframes: number): number {
    const rmax = this.cell.rmax[level];
    const periodMs = rmax * this.cell.g[level];
    const length = Math.max(1, rmax / this.dciDivisor);
    const offsetMs = Math.floor(this.cell.alpha[level] * periodMs);
    for (let space = Math.max(0, Math.ceil((earliestMs - offsetMs) / periodMs)); ; space++) {
      for (let candidate = 0; candidate < rmax / length; candidate++) {
        const control = indexAt(space * periodMs + offsetMs) + candidate * length;
        const endMs = msOf(control + length - 1) + 1;
        if (endMs > deadlineMs) return -1;
        if (!this.isFree(control, length)) continue;
        let data = indexAt(endMs + 4);
        while (!this.isFree(data, subframes)) data++;
        this.down.fill(1, control, control + length).fill(1, data, data + subframes);
        return msOf(data + subframes - 1) + 1;
      }
    }
  }

  /** Books Msg3 at the first delay that a grant can give, and returns when it ends, or -1. */
  bookUp(level: number, responseEndMs: number): number {
    const { lanes } = this;
    for (const delayMs of [12, 16, 32, 64]) {
      const fromMs = responseEndMs + delayMs;
      const span = this.up.subarray(fromMs, fromMs + MSG3_MS[level]);
      if (!this.free && span.some((booked) => booked >= lanes)) continue;
      span.forEach((booked, i) => (span[i] = booked + 1));
      return fromMs + MSG3_MS[level];
    }
    return -1;
  }
}
