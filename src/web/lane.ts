import workerpool from "workerpool";
import type { Tasks } from "./work/tasks.ts";
import type { Watch } from "./work/serve.ts";

/** A task younger than this may finish when a newer one comes, so that a drag shows results on its way. */
const GRACE_MS = 250;

/** What the pool says of a worker that did not start, and browsers of a module that they could not fetch. */
const NOT_LOADED = /Workerpool Worker|dynamically imported module|module script/i;
export const LOST =
  "A part of the page could not be loaded. Check that its server can be reached, and reload: your work is kept.";

type Task = (input: never, watch: Watch<unknown>) => unknown;
type NewsOf<T extends Task> = Parameters<T>[1] extends Watch<infer News> ? News : never;

/** A worker that does one task at a time. Only the newest request waits, so results come in the order asked. */
export class Lane<T extends Record<keyof T, Task> = Tasks> {
  private readonly pool: workerpool.Pool;
  private requests = 0;
  private running: { task: workerpool.Promise<unknown>; since: number; ended: Promise<void> } | undefined;

  constructor(script = "tasks.js") {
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
      if (timedOut) throw new DOMException(`Stopped after ${limitMs! / 1000} s.`, "TimeoutError");
      throw NOT_LOADED.test((error as Error).message) ? new Error(LOST) : error;
    }
  }

  cancel(): void {
    this.requests++;
    this.running?.task.cancel();
  }
}
