// One view's draft and its latest result. Everything on the page reads this, and changes it only through here.
import type { Figure } from "../model/figure.ts";
import { type Metrics, metricsOfResult } from "../model/metrics.ts";
import type { BaseScenario, KeyFacts, Model, Row } from "../model/model.ts";
import type { Key, Tree } from "../model/tree.ts";
import { modelNamed } from "../study/models.ts";
import { splitPath } from "../study/scenario/edit.ts";
import type { Progress } from "../study/work/progress.ts";
import { type Draft, type Source, withValue } from "./draft/draft.ts";
import { type Fault, faultOf, inspect } from "./draft/faults.ts";
import { keyAt } from "./draft/keys.ts";
import { entriesAt } from "./draft/named.ts";
import { Lane } from "./lane.ts";
import { PAGE_LIMITS } from "./limits.ts";
import type { Finished } from "./work/study.ts";

export type Status =
  | { is: "running"; progress?: Progress }
  | { is: "done" }
  | { is: "held"; ms: number }
  | { is: "stopped"; why: string }
  | { is: "failed"; faults: Fault[] };

type Happening = "edit" | "status" | "curves" | "result";

type Outcome = Finished & { from: Tree; metrics: Metrics };

/** While a drag goes on, the cores are left to the drawing. */
const SETTLE_MS = 200;

export const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

export class Session {
  readonly model: Model;
  status: Status = { is: "running" };
  finished: Outcome | undefined;
  /** The curves of a training that is going on. */
  curves: Figure[] = [];
  /** What keeps the draft from running, and its first point as far as that can be made out. */
  checked: { faults: Fault[]; point?: BaseScenario } = { faults: [] };

  private readonly lane = new Lane();
  private readonly events = new EventTarget();
  /** By path, what the model has said of the present draft. */
  private readonly facts = new Map<string, KeyFacts | undefined>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** The result that the user last waited for, which an undo brings back. */
  private awaited: Outcome | undefined;
  /** The control that is being dragged, and whether `keep` has yet to hear of its latest step. */
  private drag: { control: string; unkept: boolean } | undefined;

  /** `keep` is given each "change" of the draft, and "more" of the latest one. A whole drag is one change. */
  constructor(
    public draft: Draft,
    private readonly keep: (draft: Draft, kind: "change" | "more") => void,
  ) {
    this.model = modelNamed(draft.scenario.model);
  }

  /** Calls `listener` on each of these happenings. */
  on(happenings: Happening[], listener: () => void): void {
    for (const happening of happenings) this.events.addEventListener(happening, listener);
  }

  /** Call it once everything listens. */
  start(): void {
    this.adopt(this.draft);
  }

  get scenario(): Tree {
    return this.draft.scenario;
  }

  /** The key at a path, its value or else its default, and what the model says of it in this scenario. */
  at(path: string): { key?: Key; value: unknown; facts?: KeyFacts } {
    const { key, value } = keyAt(this.scenario, path);
    const { point } = this.checked;
    if (key && point && !this.facts.has(path))
      this.facts.set(path, this.model.keyFacts?.(point, splitPath(this.scenario, path)));
    return { key, value: value ?? key?.default, facts: this.facts.get(path) };
  }

  /** Where none are given, those of the usual ones that the model runs in this scenario. */
  get schemes(): Tree {
    if (this.scenario.schemes !== undefined) return entriesAt(this.scenario, "schemes");
    const usual = this.at("schemes").value as Tree;
    const labels = Object.keys(this.checked.point?.schemes ?? usual);
    return Object.fromEntries(labels.map((label) => [label, usual[label] ?? {}]));
  }

  /** The label of the scheme that the view draws. */
  get shown(): string {
    const labels = Object.keys(this.schemes);
    return labels.find((label) => label === this.draft.picked) ?? labels.at(-1) ?? "";
  }

  /** Whether the result is that of the draft as it now stands. */
  get isCurrent(): boolean {
    return this.finished?.from === this.scenario && this.checked.faults.length === 0;
  }

  /** A scheme's latest row, at the first point. */
  rowOf(label: string): Row | undefined {
    return this.finished?.result.rows.find((row) => row.scheme === label);
  }

  show(label: string): void {
    this.draft = { ...this.draft, picked: label };
    this.keep(this.draft, "more");
    this.emit("edit");
  }

  /**
   * `dragging` names the control, where this is one step of many. An edit that is `asked` runs whatever it costs.
   * One that `follows` from the latest is undone with it.
   */
  edit(change: (draft: Draft) => Draft, { dragging = "", asked = false, follows = false } = {}): void {
    // The usual schemes can depend on other keys, so an edit keeps those that the user has seen.
    const scenario = { ...this.scenario, schemes: this.scenario.schemes ?? this.schemes };
    const draft = change({ ...this.draft, scenario, origin: undefined });
    const goesOn = this.drag?.control === dragging;
    if (!goesOn) this.endDrag();
    this.drag = dragging ? { control: dragging, unkept: goesOn } : undefined;
    this.adopt(draft, { asked, afterMs: dragging ? SETTLE_MS : 0 });
    if (!goesOn) this.keep(draft, follows ? "more" : "change");
  }

  /** Sets one key; null returns it to its default. */
  change(path: string, value: unknown, source?: Source): void {
    this.edit((draft) => withValue(draft, path, value, source));
  }

  endDrag(): void {
    this.keepDrag();
    this.drag = undefined;
  }

  /** Takes a draft that is already kept. */
  restore(draft: Draft): void {
    if (isSame(draft, this.draft)) return;
    this.drag = undefined;
    const known = [this.finished, this.awaited].find((each) => isSame(each?.from, draft.scenario));
    if (!known || draft.origin?.result) return this.adopt(draft);
    this.adopt({ ...draft, scenario: known.from });
    if (this.checked.faults.length === 0) this.finish(known);
  }

  /** Goes back to an earlier draft, as a change of its own. */
  revert(draft: Draft): void {
    if (isSame(draft, this.draft)) return;
    this.restore(draft);
    this.keep(this.draft, "change");
  }

  /** Work that the user has not `asked` for is held back if costly, and stopped if it lasts. */
  async run(asked: boolean): Promise<void> {
    const { scenario, origin } = this.draft;
    const { faults } = this.checked;
    if (faults.length > 0) return this.halt({ is: "failed", faults });
    this.halt({ is: "running" });
    try {
      const answer = await this.lane.ask(
        "runStudy",
        { scenario, asked, saved: asked ? undefined : origin?.result, cores: navigator.hardwareConcurrency },
        {
          limitMs: asked ? undefined : PAGE_LIMITS.watchdogMs,
          onNews: (news) => {
            if ("progress" in news) return this.report({ is: "running", ...news });
            this.curves = news.curves;
            this.emit("curves");
          },
        },
      );
      if (!answer || scenario !== this.scenario || this.status.is !== "running") return;
      if ("heldMs" in answer) return this.report({ is: "held", ms: answer.heldMs });
      this.finish({ ...answer, from: scenario, metrics: metricsOfResult(this.model, answer.result) });
      if (asked) this.awaited = this.finished;
    } catch (error) {
      const { name, message } = error as Error;
      if (name === "TimeoutError") return this.halt({ is: "stopped", why: message });
      const fault = name === "InputError" ? faultOf(scenario, error as Error) : { path: "", message };
      this.halt({ is: "failed", faults: [fault] });
    }
  }

  cancel(): void {
    this.halt({ is: "stopped", why: "Cancelled." });
  }

  private adopt(draft: Draft, { asked = false, afterMs = 0 } = {}): void {
    this.draft = draft;
    this.checked = inspect(draft);
    this.facts.clear();
    const { faults } = this.checked;
    this.halt(faults.length > 0 ? { is: "failed", faults } : { is: "running" });
    this.emit("edit");
    this.timer = setTimeout(() => {
      this.keepDrag();
      void this.run(asked);
    }, afterMs);
  }

  private keepDrag(): void {
    if (!this.drag?.unkept) return;
    this.drag.unkept = false;
    this.keep(this.draft, "more");
  }

  private finish(outcome: Outcome): void {
    this.finished = outcome;
    this.curves = [];
    this.halt({ is: "done" });
    this.emit("result");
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

  private emit(happening: Happening): void {
    this.events.dispatchEvent(new Event(happening));
  }
}
