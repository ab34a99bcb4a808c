// One view's scenario and its latest result. Everything on the page reads this, and changes it only through here.
import type { Figure } from "../model/figure.ts";
import type { Model, Row } from "../model/model.ts";
import { type Key, type Tree, isTree, lookUp, rootKey } from "../model/tree.ts";
import { modelNamed } from "../study/models.ts";
import { splitPath, withChange } from "../study/scenario/edit.ts";
import type { Progress } from "../study/work/progress.ts";
import { Lane } from "./lane.ts";
import { PAGE_LIMITS } from "./limits.ts";
import type { Finished } from "./work/study.ts";

export type Status =
  | { is: "running"; progress?: Progress }
  | { is: "done" }
  | { is: "held"; ms: number }
  | { is: "stopped"; why: string }
  | { is: "failed"; message: string; key?: string };

/** "edit" comes at every step of a drag, and "settle" once it pauses. */
type Happening = "edit" | "settle" | "status" | "curves" | "result";

/** While a drag goes on, the cores are left to the drawing. */
const SETTLE_MS = 200;

export class Session {
  readonly model: Model;
  status: Status = { is: "running" };
  finished: (Finished & { from: Tree }) | undefined;
  /** The curves of a training that is going on. */
  curves: Figure[] = [];

  private readonly lane = new Lane();
  private readonly events = new EventTarget();
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `scenario` is as the user gave it, so it may be faulty. Each edit makes a new object. */
  constructor(
    public scenario: Tree,
    public picked?: string,
  ) {
    this.model = modelNamed(scenario.model);
  }

  /** Calls `listener` on each of these happenings. */
  on(happenings: Happening[], listener: () => void): void {
    for (const happening of happenings) this.events.addEventListener(happening, listener);
  }

  /** The key at a path, and the value in force there. */
  at(path: string): { key?: Key; value: unknown } {
    const { key, value } = lookUp(rootKey(this.model), this.scenario, splitPath(this.scenario, path));
    return { key, value: value ?? key?.default };
  }

  get schemes(): Tree {
    const { value } = this.at("schemes");
    return isTree(value) ? value : {};
  }

  /** The label of the scheme that the view draws. */
  get shown(): string {
    const labels = Object.keys(this.schemes);
    return labels.find((label) => label === this.picked) ?? labels.at(-1) ?? "";
  }

  /** Whether the result is that of the scenario as it now stands. */
  get isCurrent(): boolean {
    return this.finished?.from === this.scenario;
  }

  /** A scheme's latest row, at the first point. */
  rowOf(label: string): Row | undefined {
    return this.finished?.result.rows.find((row) => row.scheme === label);
  }

  show(label: string): void {
    this.picked = label;
    this.emit("edit", "settle");
  }

  /** Sets one key; null returns it to its default. */
  change(
    path: string,
    value: unknown,
    how: { shown?: string; dragging?: boolean; asked?: boolean } = {},
  ): void {
    try {
      this.replace(withChange(this.scenario, path, value), how);
    } catch (error) {
      this.fail(error, path);
    }
  }

  replace(scenario: Tree, { shown = this.picked, dragging = false, asked = false } = {}): void {
    this.scenario = scenario;
    this.picked = shown;
    this.halt({ is: "running" });
    this.emit("edit");
    this.timer = setTimeout(() => void this.run(asked), dragging ? SETTLE_MS : 0);
  }

  /** Work that the user has not `asked` for is held back if costly, and stopped if it lasts. */
  async run(asked: boolean): Promise<void> {
    const from = this.scenario;
    this.report({ is: "running" });
    this.emit("settle");
    try {
      const answer = await this.lane.ask(
        "runStudy",
        { scenario: from, asked, cores: navigator.hardwareConcurrency },
        {
          limitMs: asked ? undefined : PAGE_LIMITS.watchdogMs,
          onNews: (news) => {
            if ("progress" in news) return this.report({ is: "running", ...news });
            this.curves = news.curves;
            this.emit("curves");
          },
        },
      );
      if (!answer || from !== this.scenario) return;
      if ("heldMs" in answer) return this.report({ is: "held", ms: answer.heldMs });
      this.finished = { ...answer, from };
      this.curves = [];
      this.report({ is: "done" });
      this.emit("result");
    } catch (error) {
      if ((error as Error).name === "TimeoutError")
        this.halt({ is: "stopped", why: (error as Error).message });
      else this.fail(error);
    }
  }

  cancel(): void {
    this.halt({ is: "stopped", why: "Cancelled." });
  }

  /** Shows a fault, beside the field of its own key or else of `path`. */
  fail(error: unknown, path?: string): void {
    const { message, key = path } = error as Error & { key?: string };
    this.halt({ is: "failed", message, key });
  }

  private halt(status: Status): void {
    clearTimeout(this.timer);
    this.lane.cancel();
    this.report(status);
  }

  private report(status: Status): void {
    this.status = status;
    this.emit("status");
  }

  private emit(...happenings: Happening[]): void {
    for (const happening of happenings) this.events.dispatchEvent(new Event(happening));
  }
}
