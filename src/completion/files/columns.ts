// Decides which columns of a table hold received power: by the user's patterns, or else by their names and values.
import { InputError, quote, suggest } from "../../base/errors.ts";
import type { Table } from "../../tables/read.ts";
import { quantile } from "../cells.ts";

const NAMES_SUGGESTED = 40;

/** The columns that a pattern matches. `*` is any text and `?` any character; letter case is ignored. */
function matching(pattern: string, names: string[], file: string): number[] {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&");
  const glob = new RegExp(`^${escaped.replace(/\*+/g, ".*").replaceAll("?", ".")}$`, "is");
  const columns = [...names.keys()].filter((j) => glob.test(names[j]));
  if (columns.length > 0) return columns;
  const choices = suggest(pattern, names).replace(/Allowed: .*/s, "");
  const some = `${names.slice(0, NAMES_SUGGESTED).join(", ")}${names.length > NAMES_SUGGESTED ? ", ..." : "."}`;
  throw new InputError(`${file}: no column matches ${quote(pattern)}. ${choices}The columns are ${some}`);
}

/** The columns that the patterns leave, and whether they were named: else they are all but the excluded ones. */
export function matchColumns(table: Table, patterns: string[]): { columns: number[]; named: boolean } {
  const names = table.header.map((name) => name.trim());
  const each = patterns.flatMap((text) =>
    names.includes(text) ? [text] : text.split(",").map((part) => part.trim()),
  );
  const matches = (list: string[]): Set<number> =>
    new Set(list.flatMap((pattern) => matching(pattern, names, table.name)));
  const wanted = matches(each.filter((pattern) => !pattern.startsWith("!")));
  const excluded = matches(
    each.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1)),
  );
  const named = wanted.size > 0;
  return { columns: [...names.keys()].filter((j) => (!named || wanted.has(j)) && !excluded.has(j)), named };
}

const UNIT = /^(m|km|deg|degrees|s|ms|utc|hz|mhz)$/;
const NOT_POWER = {
  "named like a position":
    /^(x|y|z|coords?|lat|latitude|lon|lng|long|longitude|alt|altitude|easting|northing|height|elevation|floor|position|relativeposition|distance|speed|heading)$/,
  "named like a time or a label":
    /^(time|timestamp|date|datetime|epoch|index|row|sample|frame|slot|sector|seq|sequence|counter|fcnt|port|label|name|channel|freq|frequency|sf|(building|space|user|phone|device|dev|node)?id)$/,
};

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

const MEASURE =
  /^(rssi?|rsrp|rsrq|esp|dbm?|power|level|strength|channel|signal|noise|rx|min|max|mean|avg|metadata|uplink|message)$/;

/** Whether a name says only what is measured, as `channel_rssi` and `noise` do, and not by which receiver. */
export function namesAMeasure(name: string): boolean {
  const words = wordsOf(name);
  return words.length > 0 && words.every((word) => MEASURE.test(word));
}

/** Why a column's name suggests something other than power. Its last word decides, units aside. */
export function doubtFromName(name: string): string | undefined {
  const words = wordsOf(name);
  if (words.some((word) => /^(rssi?|rsrp|dbm?|power|gain)$/.test(word))) return undefined;
  const last = words.findLast((word) => !UNIT.test(word)) ?? "";
  return Object.entries(NOT_POWER).find(([, pattern]) => pattern.test(last))?.[0];
}

/** What a column holds, gaps aside. */
export class Profile {
  numbers = 0;
  least = Infinity;
  most = -Infinity;
  /** Cells that are neither numbers nor gaps, and whether they differ from one another. */
  texts = 0;
  private firstText = "";
  private variedText = false;
  private last = NaN;
  private stepsOfOne = 0;

  addNumber(value: number): void {
    this.numbers++;
    this.least = Math.min(this.least, value);
    this.most = Math.max(this.most, value);
    if (value === this.last + 1) this.stepsOfOne++;
    this.last = value;
  }

  addText(text: string): void {
    if (this.texts++ === 0) this.firstText = text;
    this.variedText ||= text !== this.firstText;
  }

  /** Why the values suggest something other than power. One word among numbers may be a marker, so is no reason. */
  doubt(othersAreDbm: boolean): string | undefined {
    const { numbers, least, most } = this;
    if (this.texts > numbers && (numbers === 0 || this.variedText)) return "text";
    if (numbers === 0) return undefined;
    if (least < most && (least > FAR_DB || most < -FAR_DB)) return "too large for dB";
    if (least >= 0 && othersAreDbm) return "never negative, unlike most columns";
    if (least >= 0 && numbers > 2 && this.stepsOfOne === numbers - 1) return "a count of the rows";
    if (numbers >= 10 && least < most && most - least < 0.2) return "nearly constant, like a coordinate";
    return undefined;
  }
}

const FAR_DB = 300;
/** A column whose values are all above the first, and above the usual weakest by the second, holds no received power. */
const LEAST_RATIO_DB = -30;
const FAR_ABOVE_DB = 50;

/** For each profile, why its column does not seem to be power. */
export function doubtsFromValues(profiles: Profile[]): (string | undefined)[] {
  const numeric = profiles.filter(({ numbers }) => numbers > 0);
  const inDbm = numeric.filter(({ least }) => least < -20).length > numeric.length / 2;
  const lows = numeric.flatMap(({ least }) => (least < 0 ? [least] : [])).sort((a, b) => a - b);
  const isRatio = ({ numbers, least }: Profile): boolean =>
    numbers >= 10 && least > LEAST_RATIO_DB && least > quantile(lows, 0.5) + FAR_ABOVE_DB;
  return profiles.map(
    (profile) =>
      profile.doubt(inDbm) ?? (isRatio(profile) ? "far above the other columns, like an SNR" : undefined),
  );
}
