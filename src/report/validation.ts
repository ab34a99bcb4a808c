import type { Check } from "../validation/check.ts";
import { formatColumns } from "./terminal.ts";

const figure = (value: number): string => String(Number(value.toPrecision(4)));

function cellsOf({ name, ours, published, difference, tolerance, status, departure }: Check): string[] {
  const reference = departure
    ? ` (reference ${figure(departure.reference)} ± ${figure(departure.tolerance)})`
    : "";
  const outcome = `${status === "miss" ? "MISS" : status}${reference}`;
  if (tolerance === null) return [name, figure(ours), `below ${figure(published)}`, "", "", outcome];
  const signed = `${difference > 0 ? "+" : ""}${Number(difference.toPrecision(2))}`;
  return [name, figure(ours), figure(published), signed, `± ${Number(tolerance.toPrecision(2))}`, outcome];
}

/** The checks as `rachlab validate` prints them: a table for each source, the reasons for departures, and the count. */
export function formatValidation(checks: Check[]): string {
  const tables = [...new Set(checks.map(({ source }) => source))].map((source) => {
    const body = checks.filter((check) => check.source === source).map(cellsOf);
    return formatColumns([source, "ours", "published", "difference", "tolerance", "outcome"], body);
  });
  const reasons = [...new Set(checks.flatMap(({ departure }) => departure?.reason ?? []))].map(
    (reason) =>
      `Known departure: ${reason}\nSuch a row passes only if it matches the reference, an independent implementation.`,
  );
  const count = (status: Check["status"]): number => checks.filter((check) => check.status === status).length;
  const total = `${count("agrees")} values agree, ${count("holds")} findings hold, ${count("known departure")} known departures, ${count("miss")} misses.`;
  return `${[...tables, ...reasons, total].join("\n\n")}\n`;
}
