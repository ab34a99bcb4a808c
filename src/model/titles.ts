// Keys as people read them, for forms and axes.
import type { Key } from "./tree.ts";

/** Names whose own words say too little. */
const TITLES: Record<string, string> = {
  afterS: "Wait",
  driftDegPerSlot: "Drift",
  farM: "Far distance",
  hotspot: "Hot spot",
  hotspotRatio: "Hot spot ratio",
  longAfterS: "Long wait",
  rach: "Procedure",
  rotateMs: "Turn of each class",
};

/** A unit at the end of a name, as in `radiusKm` or `ratePerS`. */
const UNIT = /(Per)?(Km|M2?|Ms|S|Mw|Db[mi]?|Deg)$/;
/** The RRC's own names, which engineers know as they are. */
const RRC_NAME =
  /-|^t\d+$|^(preamble[A-Z]|powerRamping|referenceSignal|modification|defaultPaging|(maxN|n)um[A-Z])/;

/** A key's name in words, without the unit that ends it: "radiusKm" gives "Radius". */
export function titleOf(name: string, key: Key): string {
  if (Object.hasOwn(TITLES, name)) return TITLES[name];
  if (RRC_NAME.test(name)) return name;
  return (key.unit ? name.replace(UNIT, "") : name)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/\b(sinr|harq|sib)\b/i, (word) => word.toUpperCase());
}

/** A key's unit, unless its title has said it, as "Devices" and "Arrival slots" have. */
export function unitAfter(title: string, { unit }: Key): string | undefined {
  return unit && ` ${title.toLowerCase()}`.endsWith(` ${unit}`) ? undefined : unit;
}
