// A figure as plain data. Models describe figures; `report/` draws them.

export interface Axis {
  /** With its unit: "Delay (ms)". */
  label: string;
  log?: boolean;
  /** For values that run from 0 over decades: logarithmic but for a place for 0, and marked at these, in rising order. */
  logFromZero?: number[];
  domain?: [number, number];
  /** A linear axis reaches 0, whatever the data. */
  zero?: boolean;
  /** Names for the positions 0, 1, 2... of an axis that is not numeric. */
  categories?: string[];
}

interface Series {
  /** The name in the legend. Layers of one name share a colour; a layer without one is grey. */
  series?: string;
  x: number[];
  /** A null leaves a gap. */
  y: (number | null)[];
  /** Drawn lightly, as raw data behind a trend or a crowd of points. */
  faint?: boolean;
}

export type Layer =
  /** Points joined in the order given, with a band where `low` and `high` are given. */
  | (Series & {
      mark: "line" | "step";
      dashed?: boolean;
      markers?: boolean;
      /** Where colour and line style say different things: the name of this style in the legend. */
      style?: string;
      low?: (number | null)[];
      high?: (number | null)[];
    })
  | (Series & { mark: "dots" | "squares" })
  /** Discs with a radius in the units of the axes. */
  | (Series & { mark: "discs"; radius: number })
  /** A straight line from each (x, y) to its (x2, y2). */
  | (Series & { mark: "segments"; x2: number[]; y2: number[]; dashed?: boolean });

export interface Figure {
  /** Lower-case words and hyphens, never user text: it becomes part of a file name. */
  id: string;
  title: string;
  caption?: string;
  x: Axis;
  y: Axis;
  /** One unit is as long on both axes, as on a map. */
  equalAspect?: boolean;
  layers: Layer[];
}
