// Steps or plays through the slots of an episode, over a chart of its backlog.
import { button, fill, html, set, svg } from "../dom.ts";
import { SERVED_COLOUR } from "./cell.ts";
import type { BeamScene } from "./scene.ts";

const SLOT_MS = 450;
/** A long episode is played faster. */
const EPISODE_MS = 12_000;

export class Player {
  readonly element: HTMLElement;
  slot = 0;

  private scene: BeamScene | undefined;
  private timer: ReturnType<typeof setInterval> | undefined;
  private readonly chart = svg("svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
  private readonly slider = html("input", { type: "range", min: 0, value: 0, "aria-label": "Slot" });
  private readonly caption = html("p", { class: "note" });
  private readonly ending = html("p", { class: "note ending" });
  private readonly toggle = button("Play", () => (this.timer ? this.pause() : this.play()), {
    class: "primary",
  });

  constructor(
    private readonly onSlot: () => void,
    onAnother: () => void,
  ) {
    const step = (slot: number): void => {
      this.pause();
      this.goTo(slot);
    };
    this.slider.addEventListener("input", () => step(this.slider.valueAsNumber));
    this.element = html(
      "div",
      { class: "player of-scene" },
      html("h2", {}, "One episode", html("span", { class: "unit" }, "senders in each slot")),
      html("div", { class: "timeline" }, this.chart, this.slider),
      this.caption,
      this.ending,
      html(
        "div",
        { class: "actions" },
        this.toggle,
        button("‹", () => step(this.slot - 1), { "aria-label": "Previous slot" }),
        button("›", () => step(this.slot + 1), { "aria-label": "Next slot" }),
        button("Another episode", onAnother),
      ),
    );
  }

  load(scene: BeamScene): void {
    this.scene = scene;
    this.ending.textContent = scene.ending ?? "";
    this.slider.max = String(scene.slots.length - 1);
    this.goTo(this.slot);
  }

  pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.toggle.textContent = "Play";
  }

  private play(): void {
    if (!this.scene) return;
    const last = (): number => this.scene!.slots.length - 1;
    if (this.slot === last()) this.goTo(0);
    const advance = (): void => (this.slot < last() ? this.goTo(this.slot + 1) : this.pause());
    this.timer = setInterval(advance, Math.min(SLOT_MS, EPISODE_MS / last()));
    this.toggle.textContent = "Pause";
  }

  private goTo(wanted: number): void {
    if (!this.scene) return;
    const { slots, cut } = this.scene;
    const slot = (this.slot = Math.max(0, Math.min(slots.length - 1, wanted)));
    const { senders, served } = slots[slot];
    const most = Math.max(1, ...slots.map((each) => each.senders));
    const bar = (k: number, top: number, height: number): string =>
      `M${k + 0.08} ${most - top}h0.84v${height}h-0.84z`;
    const all = (height: "senders" | "served"): string =>
      slots.map((each, k) => bar(k, each.senders, each[height])).join("");
    fill(
      set(this.chart, { viewBox: `0 0 ${slots.length} ${most}` }),
      svg("path", { d: all("senders"), fill: "currentColor", opacity: 0.13 }),
      svg("path", { d: all("served"), fill: SERVED_COLOUR, opacity: 0.45 }),
      svg("path", { d: bar(slot, senders, senders), fill: "currentColor", opacity: 0.7 }),
      svg("path", { d: bar(slot, senders, served), fill: SERVED_COLOUR }),
    );
    this.caption.textContent = `Slot ${slot + 1} of ${cut ? "the first " : ""}${slots.length}: ${senders} send, ${served} get through.`;
    this.slider.value = String(slot);
    set(this.slider, { "aria-valuetext": this.caption.textContent });
    this.onSlot();
  }
}
