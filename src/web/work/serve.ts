// The worker's end of a `Lane`.
import workerpool from "workerpool";

export interface Watch<News> {
  signal: AbortSignal;
  /** Sends the page something before the task ends. */
  tell: (news: News) => void;
}

interface Host {
  worker: { addAbortListener(listener: () => Promise<void>): void };
}

/** A cancelled task is aborted, which keeps the worker warm. If it has not ended in a second, the pool ends the worker. */
export function serveTasks(tasks: Record<string, (input: never, watch: Watch<unknown>) => unknown>): void {
  let latest: { stop: AbortController; ended: Promise<unknown> };
  let listening = false;
  async function abort(): Promise<void> {
    // The pool forgets its listeners once it has called them.
    listening = false;
    latest.stop.abort();
    await latest.ended.catch(() => {});
  }

  const methods = Object.entries(tasks).map(([name, task]) => [
    name,
    function (this: Host, input: never): Promise<unknown> {
      if (!listening) this.worker.addAbortListener(abort);
      listening = true;
      const stop = new AbortController();
      const ended = (async () => task(input, { signal: stop.signal, tell: workerpool.workerEmit }))();
      latest = { stop, ended };
      return ended;
    },
  ]);
  workerpool.worker(Object.fromEntries(methods));
}
