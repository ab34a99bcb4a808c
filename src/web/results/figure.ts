import type { Figure } from "../../model/figure.ts";
import { button, fill, html, set } from "../dom.ts";
import { download } from "../files.ts";
import { LOST } from "../lane.ts";

/** The plotting library is a third of the page, so the first numbers do not wait for it. */
const loadDrawing = () => import("../../report/draw.ts");

/** Figures are drawn one a task, so that input is never kept waiting for all of them. */
let queue: Promise<unknown> = Promise.resolve();
const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** A figure with its title and a download, drawn to the width that it is given. */
export class FigureCard {
  readonly element: HTMLElement;

  private readonly title = html("h3");
  private readonly caption = html("p", { class: "note" });
  private readonly canvas = html("div", { class: "canvas" });
  private readonly save = button("SVG", () => this.download(), { class: "plain" });
  private figure: Figure | undefined;
  private drawn: { figure?: Figure; width?: number } = {};

  /** `tallness` is the height over the width, for a figure that must fill a given space. */
  constructor(private readonly tallness?: number) {
    this.element = html("figure", {}, html("header", {}, this.title, this.save), this.canvas, this.caption);
    new ResizeObserver(() => this.enqueue()).observe(this.canvas);
  }

  show(figure: Figure): void {
    this.figure = figure;
    this.title.textContent = figure.title;
    this.caption.textContent = figure.caption ?? "";
    set(this.save, { "aria-label": `Download ${figure.title} as SVG` });
    this.enqueue();
  }

  private enqueue(): void {
    queue = queue.then(() => this.draw()).catch(reportError);
  }

  private async draw(): Promise<void> {
    if (!this.figure) return;
    const { drawFigure } = (await loadDrawing().catch(() => undefined)) ?? {};
    if (!drawFigure) return void fill(this.canvas, html("p", { class: "fault" }, LOST));
    await nextTask();
    const { figure, canvas } = this;
    const width = canvas.clientWidth;
    if (width === 0 || (figure === this.drawn.figure && width === this.drawn.width)) return;
    this.drawn = { figure, width };
    const height = this.tallness ? this.tallness * width : Math.min(380, 0.5 * width + 90);
    // A map takes its height from its shape.
    const size = figure.equalAspect
      ? { width: Math.min(width, 640) }
      : { width, height: Math.max(280, height) };
    fill(canvas, drawFigure(figure, { document, ...size }));
  }

  private async download(): Promise<void> {
    const { figureFile } = await loadDrawing();
    download(`${this.figure!.id}.svg`, figureFile(this.figure!, document));
  }
}

/** A grid of figures. A figure keeps its card from one result to the next, so nothing flickers. */
export function createGallery(): { element: HTMLElement; show(figures: Figure[]): void } {
  const element = html("div", { class: "gallery" });
  let cards = new Map<string, FigureCard>();
  function show(figures: Figure[]): void {
    const kept = figures.length === cards.size && figures.every(({ id }) => cards.has(id));
    cards = new Map(figures.map(({ id }) => [id, cards.get(id) ?? new FigureCard()]));
    if (!kept) fill(element, ...[...cards.values()].map((card) => card.element));
    for (const figure of figures) cards.get(figure.id)!.show(figure);
  }
  return { element, show };
}
