import type { Job } from "./jobs.ts";

export interface Progress {
  /** From 0 to 1; it never falls. */
  share: number;
  /** Null until there is enough to go by. */
  remainingS: number | null;
}

/** Turns the state of the jobs into progress, weighing each by its rough cost. */
export class ProgressMeter {
  private readonly startedAt = performance.now();
  private readonly running = new Map<Job, number>();
  private workedMs = 0;
  private restoredMs = 0;

  constructor(
    private readonly totalMs: number,
    private readonly onProgress?: (progress: Progress) => void,
  ) {}

  advance(job: Job, share: number): void {
    const before = this.running.get(job) ?? 0;
    if (share <= before) return;
    this.running.set(job, Math.min(1, share));
    this.workedMs += (Math.min(1, share) - before) * job.ms;
    this.report();
  }

  finish(job: Job): void {
    this.advance(job, 1);
    this.running.delete(job);
  }

  /** A job found done already counts as progress, but says nothing about speed. */
  restore(job: Job): void {
    this.restoredMs += job.ms;
    this.report();
  }

  private report(): void {
    const share = Math.min(1, (this.workedMs + this.restoredMs) / this.totalMs);
    const elapsedS = (performance.now() - this.startedAt) / 1000;
    const known = this.workedMs > 0 && elapsedS > 0.5;
    this.onProgress?.({
      share,
      remainingS: known ? (elapsedS * (1 - share) * this.totalMs) / this.workedMs : null,
    });
  }
}
