import { InputError, quote } from "../base/errors.ts";
import type { Context } from "./model.ts";

/** The figures of one step of training. */
export type Observed = Record<string, number | null>;

/** What the thread that performs a job provides. */
export interface Surroundings {
  signal?: AbortSignal;
  /** Told the share of the job that is done, a few times a second. */
  onShare?: (share: number) => void;
  /** Gives the default export of a user's module, or of a new copy of it. Without it, modules are refused. */
  loadModule?: (path: string, options?: { copy: boolean }) => Promise<unknown>;
  observe?: (values: Observed) => void;
}

const BREATH_MS = 40;
let lastBreath = 0;

/** Lets waiting events run, without a timer's minimum delay. Browsers have only messages for that; in Node the first costs 60 ms. */
function breathe(): Promise<void> {
  if (typeof setImmediate === "function") return new Promise((resolve) => setImmediate(resolve));
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

export function createContext({ signal, onShare, loadModule, observe }: Surroundings): Context {
  return {
    observe,
    async tick(share) {
      if (performance.now() - lastBreath > BREATH_MS) {
        onShare?.(share);
        await breathe();
        lastBreath = performance.now();
      }
      signal?.throwIfAborted();
    },
    async load<F>(module: string | F) {
      if (typeof module !== "string") return module;
      if (loadModule) return (await loadModule(module)) as F;
      throw new InputError(
        `the module ${quote(module)} is not loaded here: pass its function instead, or use rachlab/node`,
      );
    },
  };
}
