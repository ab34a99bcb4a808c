// Gives a figure's frame the room that its labels leave.
import type { Figure } from "../model/figure.ts";
import { type Scale, equalScales, scaleOf, shapeOf, spanOf } from "./axes.ts";
import { seriesOf } from "./marks.ts";
import { FONT_SIZE, linesOf, widthOf, wrapped } from "./text.ts";

const LEAST_FRAME_HEIGHT = 190;
/** The share of a figure's width that the names of categories may take. */
const MOST_NAMES_SHARE = 0.42;
/** Keeps a line at the end of an axis off the frame. */
const INSET = 5;

type Labelled = { label: string; inset: number };

export interface Layout {
  height: number;
  marginLeft: number;
  marginRight: number;
  marginBottom: number;
  x: Scale & Labelled;
  y: Scale & Labelled;
}

/** A frame that is too low for its labels makes the figure taller than `height`. */
export function layOut(figure: Figure, width: number, height: number | undefined, marginTop: number): Layout {
  const spans = [spanOf(figure, "x"), spanOf(figure, "y")];
  const extents = spans.map(({ extent }) => extent);
  const categories = figure.y.categories?.map((name) => wrapped(name, MOST_NAMES_SHARE * width));
  const inset = figure.equalAspect ? 0 : INSET;

  function frameHeightFor(frameWidth: number, margins: number): number {
    if (categories) {
      const names = FONT_SIZE * Math.max(...categories.map(linesOf));
      const row = 12 + Math.max(names, 8 * seriesOf(figure).length);
      return Math.max(categories.length * row + 2 * inset, 90);
    }
    if (figure.equalAspect) return height ? height - margins : Math.round(shapeOf(extents) * frameWidth);
    return Math.max(LEAST_FRAME_HEIGHT, Math.round(height ? height - margins : 0.5 * width));
  }

  /** Ticks follow from the frame, and margins from the ticks, so margins grow until they suffice. */
  function within(marginLeft: number, marginRight: number): Layout {
    const frameWidth = Math.max(60, width - marginLeft - marginRight);
    const xLabel = wrapped(figure.x.label, frameWidth + marginRight);
    const marginBottom = 34 + FONT_SIZE * linesOf(xLabel);
    const frameHeight = frameHeightFor(frameWidth, marginTop + marginBottom);
    const yLabel = wrapped(figure.y.label, frameHeight + FONT_SIZE);
    const [xDomain, yDomain] = figure.equalAspect
      ? equalScales(extents, [frameWidth, frameHeight])
      : [figure.x.domain, figure.y.domain];
    const x = scaleOf({ ...figure.x, domain: xDomain }, spans[0], "x", frameWidth - 2 * inset);
    const y = scaleOf({ ...figure.y, domain: yDomain, categories }, spans[1], "y", frameHeight - 2 * inset);
    const widest = ({ ticks, text }: Scale): number =>
      Math.ceil(Math.max(0, ...ticks.map((tick) => widthOf(text(tick)))));
    const overhang = 2 + Math.ceil(widest(x) / 2) - inset;
    const left = Math.max(overhang, 12 + widest(y) + (yLabel ? 8 + FONT_SIZE * linesOf(yLabel) : 0));
    if (left > marginLeft || overhang > marginRight)
      return within(Math.max(left, marginLeft), Math.max(overhang, marginRight));
    return {
      height: marginTop + frameHeight + marginBottom,
      marginLeft,
      marginRight,
      marginBottom,
      x: { ...x, inset, label: xLabel },
      y: { ...y, inset, label: yLabel },
    };
  }
  return within(48, 12);
}
