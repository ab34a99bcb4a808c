import workerpool from "workerpool";
import type { Tasks } from "./work/desk.ts";
import type { Watch } from "./work/serve.ts";

/** A task younger than this may finish when a newer one comes, so that a drag shows results on its way. */
const GRACE_MS = 250;

type Task = (input: never, watch: Watch<unknown>) => unknown;
type NewsOf<T extends Task> = Parameters<T>[1] extends Watch<infer News> ? News : never;

/** A worker that does one task at a time. Only the newest request waits, so results come in the order asked. */
export class Lane<T extends Record<keyof T, Task> = Tasks> {
  private readonly pool: workerpool.Pool;
  private requests = 0;
  private running: { task: workerpool.Promise<unknown>; since: number; ended: Promise<void> } | undefined;

  constructor(script = "desk.js") {
    const url = new URL(script, document.baseURI).href;
    this.pool = workerpool.pool(url, { maxWorkers: 1, workerOpts: { type: "module" } });
  }

  /** Gives undefined where the request was overtaken or cancelled. Past `limitMs` it throws a `TimeoutError`. */
  async ask<Name extends keyof T & string>(
    name: Name,
    input: Parameters<T[Name]>[0],
    { onNews, limitMs }: { onNews?: (news: NewsOf<T[Name]>) => void; limitMs?: number } = {},
  ): Promise<Awaited<ReturnType<T[Name]>> | undefined> {
    const request = ++this.requests;
    const isNewest = (): boolean => request === this.requests;
    if (this.running) {
      const { task, since, ended } = this.running;
      const timer = setTimeout(() => task.cancel(), since + GRACE_MS - performance.now());
      await ended;
      clearTimeout(timer);
    }
    if (!isNewest()) return undefined;

    const task = this.pool.exec(name, [input], { on: (news) => isNewest() && onNews?.(news) });
    let timedOut = false;
    const watchdog = limitMs && setTimeout(() => ((timedOut = true), task.cancel()), limitMs);
    const end = (): void => {
      clearTimeout(watchdog);
      this.running = undefined;
    };
    const outcome = Promise.resolve(task);
    this.running = { task, since: performance.now(), ended: outcome.then(end, end) };
    try {
      return await outcome;
    } catch (error) {
      if (!isNewest()) return undefined;
      throw timedOut ? new DOMException(`Stopped after ${limitMs! / 1000} s.`, "TimeoutError") : error;
    }
  }

  cancel(): void {
    this.requests++;
    this.running?.task.cancel();
  }
}
