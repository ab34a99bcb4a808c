// What the readers of each form of time have in common.
import type { Table, TableRow } from "../../tables/read.ts";
import type { Answers } from "./keys.ts";

/** An arrivals file, as rows. */
export interface Sheet {
  table: Table;
  rows: TableRow[];
  answers: Answers;
}

/** The name given to the one column of a file without a header. */
export const LONE_COLUMN = "column 1";

/** A column of times, and a column of dates that may belong to it. */
export interface TimeColumn {
  time: number;
  date?: number;
  /** How the dates were found: the user's key names them, their column is named so, or its cells look like dates. */
  dateFrom?: "key" | "name" | "cells";
}

export interface Times {
  /** One a row. */
  seconds: Float64Array;
  origin: "1970" | "midnight" | "unknown";
  /** What the cells held, to follow "was read as". */
  form: string;
  /** The coarsest step that times of this form can have: 60 for 08:00, and 1 for 08:00:00. */
  stepS: number;
}

export const DAY_S = 86_400;

export const lowest = (values: Float64Array): number => values.reduce((a, b) => Math.min(a, b));
export const highest = (values: Float64Array): number => values.reduce((a, b) => Math.max(a, b));

/** Whether two readings differ by a constant alone, to the millisecond, and so give the same result. */
export function agree(a: Float64Array, b: Float64Array): boolean {
  return a.every((time, i) => Math.abs(time - a[0] - (b[i] - b[0])) <= 0.001);
}
