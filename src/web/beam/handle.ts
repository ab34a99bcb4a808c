import { pointIn, set, svg } from "../dom.ts";
import { xy } from "./geometry.ts";

const KEY_STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
};

/** A grip on a circle round the base station, moved by pointer or by arrow keys. */
export class Handle {
  readonly element: SVGGElement;
  private angleDeg = 0;

  constructor(
    name: string,
    kind: "edge" | "hot",
    private readonly radius: number,
    private stepDeg: number,
    move: (angleDeg: number) => void,
  ) {
    const element = svg(
      "g",
      {
        class: `handle ${kind}`,
        tabindex: 0,
        role: "slider",
        "aria-label": name,
        "aria-valuemin": 0,
        "aria-valuemax": 360,
      },
      svg("title", {}, `${name}: drag, or use the arrow keys`),
      svg("circle", { r: 20, class: "reach" }),
      svg("circle", { r: kind === "hot" ? 10 : 7.5, class: "grip" }),
    );
    this.element = set(element, {
      onpointerdown: (event: PointerEvent) => element.setPointerCapture(event.pointerId),
      // Browsers do not honour `touch-action` inside an SVG, and would scroll the page.
      ontouchstart: (event: TouchEvent) => event.preventDefault(),
      onpointermove(event: PointerEvent) {
        if (!element.hasPointerCapture(event.pointerId)) return;
        const { x, y } = pointIn(element.ownerSVGElement!, event);
        move((Math.atan2(-y, x) * 180) / Math.PI);
      },
      onkeydown: (event: KeyboardEvent) => {
        if (!(event.key in KEY_STEPS)) return;
        event.preventDefault();
        move(this.angleDeg + KEY_STEPS[event.key] * this.stepDeg);
      },
    });
  }

  place(angleDeg: number, text: string, stepDeg = this.stepDeg): void {
    [this.angleDeg, this.stepDeg] = [angleDeg, stepDeg];
    set(this.element, {
      transform: `translate(${xy(angleDeg, this.radius).join(" ")})`,
      "aria-valuenow": ((Math.round(angleDeg) % 360) + 360) % 360,
      "aria-valuetext": text,
    });
  }
}
