import type { Tasks } from "./work/desk.ts";
import { html } from "./dom.ts";
import { Lane } from "./lane.ts";
import { PAGE_LIMITS } from "./limits.ts";

/** Fetches the scene of a stage on a worker of its own, so that it never waits for a study. */
export class Scenery<Name extends "beamScene" | "cranScene"> {
  /** Lies over the drawing, and says why where that is out of date. */
  readonly veil = html("p", { class: "veil", hidden: true });
  private readonly lane = new Lane();

  constructor(
    private readonly task: Name,
    private readonly draw: (scene: Awaited<ReturnType<Tasks[Name]>>) => void,
    private readonly onFault: () => void,
  ) {}

  async request(input: Parameters<Tasks[Name]>[0]): Promise<void> {
    try {
      const scene = await this.lane.ask(this.task, input, { limitMs: PAGE_LIMITS.watchdogMs });
      if (!scene) return;
      this.veil.hidden = true;
      this.draw(scene);
    } catch (error) {
      this.veil.replaceChildren(html("span", {}, (error as Error).message));
      this.veil.hidden = false;
      this.onFault();
    }
  }
}
