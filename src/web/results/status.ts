// What the engine is doing, with the one button that starts or stops it, and Undo.
import { button, html, set } from "../dom.ts";
import { faultInWords, placeOf } from "../draft/words.ts";
import { createUndoButton } from "../history.ts";
import type { Session } from "../session.ts";

function roughly(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function describe({ status, finished, scenario }: Session): string {
  switch (status.is) {
    case "running":
      return "Running…";
    case "done":
      return finished!.elapsedMs === undefined
        ? `This is the saved result, from rachlab ${finished!.result.version}. Run simulates it again.`
        : `Simulated in ${(finished!.elapsedMs / 1000).toFixed(2)} s, in this browser.`;
    case "held":
      return `This needs roughly ${roughly(status.ms / 1000)} of one core, so it waits for you to press Run.`;
    case "stopped":
      return `${status.why} Press Run to go to the end.`;
    case "failed": {
      const [first, ...others] = status.faults;
      const more =
        others.length > 0 ? ` (${others.length} more ${others.length > 1 ? "are" : "is"} marked)` : "";
      return faultInWords(scenario, first, placeOf(scenario, first.path)) + more;
    }
  }
}

export function createStatus(session: Session): HTMLElement {
  const message = html("p", { role: "status" });
  const left = html("span", { class: "unit" });
  const meter = html("progress", { "aria-label": "Progress" });
  const action = button("", () => (session.status.is === "running" ? session.cancel() : session.run(true)));
  const element = html("div", { class: "status" }, message, left, createUndoButton(), action, meter);
  function sync(): void {
    const { status } = session;
    const progress = status.is === "running" ? status.progress : undefined;
    // A screen reader speaks the message whenever it is set.
    if (message.textContent !== describe(session)) message.textContent = describe(session);
    left.textContent = progress?.remainingS ? `${roughly(progress.remainingS)} left` : "";
    meter.value = progress?.share ?? 0;
    action.textContent = status.is === "running" ? "Cancel" : "Run";
    set(action, { class: (status.is === "held" || status.is === "stopped") && "primary" });
    element.dataset.state = status.is;
  }
  session.on(["status"], sync);
  return element;
}
