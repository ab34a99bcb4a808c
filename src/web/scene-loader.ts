import { html } from "./dom.ts";
import { inWords } from "./draft/words.ts";
import { Lane } from "./lane.ts";
import { PAGE_LIMITS } from "./limits.ts";
import type { Session } from "./session.ts";
import type { Tasks } from "./work/tasks.ts";

/** Fetches the scene of a stage on a worker of its own, so that it never waits for a study. */
export class SceneLoader<Name extends "beamScene" | "cranScene"> {
  /** Lies over the drawing, and says why where that is out of date. The stage's `.of-scene` parts are then dimmed. */
  readonly veil = html("p", { class: "veil", hidden: true });
  private readonly lane = new Lane();

  constructor(
    private readonly session: Session,
    private readonly task: Name,
    private readonly draw: (scene: Awaited<ReturnType<Tasks[Name]>>) => void,
    private readonly onFault: () => void,
  ) {}

  async request(input: Parameters<Tasks[Name]>[0]): Promise<void> {
    if (this.session.checked.faults.length > 0) {
      this.lane.cancel();
      return this.cover("This is drawn again once the marked settings are put right.");
    }
    try {
      const scene = await this.lane.ask(this.task, input, { limitMs: PAGE_LIMITS.watchdogMs });
      if (!scene) return;
      this.veil.hidden = true;
      this.draw(scene);
    } catch (error) {
      this.cover(inWords(this.session.scenario, (error as Error).message));
    }
  }

  private cover(why: string): void {
    this.veil.replaceChildren(html("span", {}, why));
    this.veil.hidden = false;
    this.onFault();
  }
}
