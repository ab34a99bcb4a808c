// What several commands have in common.
import { constants } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import type { SingleBar } from "cli-progress";
import { ENDING_SIGNALS, removeLeftovers } from "../node/leftovers.ts";
import type { Progress } from "../study/work/progress.ts";

/** An option's parser: a finite number in a range. */
export function numberIn(min: number, max: number, kind: "whole" | "any" = "any"): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (Number.isFinite(value) && value >= min && value <= max && (kind === "any" || Number.isInteger(value)))
      return value;
    const range = min === -Infinity && max === Infinity ? "" : ` from ${min} to ${max}`;
    throw new InvalidArgumentError(`It must be a ${kind === "whole" ? "whole " : ""}number${range}.`);
  };
}

/** An option's parser: collects an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Adds the scenario argument and `--set`. Pass both to `loadScenario`. */
export function takingScenario(command: Command): Command {
  return command
    .argument("<file|preset>", "a YAML or JSON scenario, or a name that `rachlab init` lists")
    .option(
      "--set <path=value>",
      "change one key, such as traffic.arrivalRate=150; may be repeated",
      repeated,
    );
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Work shorter than this gets no bar. */
const QUIET_MS = 500;

function formatSeconds(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Ends the process as the signal would have, but leaves no half-written file. Slurm's tasks carry on. */
function die(signal: NodeJS.Signals): void {
  removeLeftovers();
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // The first process of a container outlives its own signal.
  process.exit(128 + constants.signals[signal]);
}

/**
 * Does long work with a progress bar, if standard error is a terminal, and with a signal that Ctrl-C aborts.
 * A second Ctrl-C, SIGTERM and SIGHUP end the process at once.
 */
export async function attended<T>(
  work: (options: { signal: AbortSignal; onProgress: (progress: Progress) => void }) => Promise<T>,
): Promise<T> {
  const startedAt = performance.now();
  let bar: Promise<SingleBar> | undefined;
  function onProgress({ share, remainingS }: Progress): void {
    if (!process.stderr.isTTY || performance.now() - startedAt < QUIET_MS) return;
    const left = remainingS === null ? "" : `${formatSeconds(remainingS)} left`;
    bar ??= import("cli-progress").then(({ default: progress }) => {
      const shown = new progress.SingleBar(
        { format: "{bar} {percentage}% {left}", clearOnComplete: true, linewrap: true },
        progress.Presets.shades_classic,
      );
      shown.start(1, share, { left });
      return shown;
    });
    void bar.then((shown) => shown.update(share, { left }));
  }

  const interrupt = new AbortController();
  const onSignal = (signal: NodeJS.Signals): void =>
    signal === "SIGINT" && !interrupt.signal.aborted ? interrupt.abort() : die(signal);
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  try {
    return await work({ signal: interrupt.signal, onProgress });
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    (await bar)?.stop();
  }
}
