// The network that one scheme meets: the standard's defaults, under the SIB, under the scenario's keys, under the scheme's.
import { InputError, quote } from "../../base/errors.ts";
import { isTree } from "../../model/tree.ts";
import { ASSUMPTIONS, type NetworkKeys, carrierCosts, namesIn } from "./keys.ts";
import {
  type LTE,
  NBIOT,
  PARAMETERS,
  STANDARD_NAMES,
  type Standard,
  THRESHOLDS,
  listValues,
  valueOf,
} from "./parameters.ts";

type Values<Table> = {
  [Name in keyof Table]: Table[Name] extends { usual: number } ? number : number[];
};

export type LteSettings = { standard: "lte" } & Values<typeof LTE> & typeof ASSUMPTIONS.lte;
export type NbiotSettings = { standard: "nbiot"; msg3Tones?: number } & Values<typeof NBIOT> &
  typeof ASSUMPTIONS.nbiot &
  ReturnType<typeof carrierCosts>;

export interface Network {
  settings: LteSettings | NbiotSettings;
  /** The path of the key that set a value, for messages. */
  pathOf: (name: string) => string;
  /** The parameters that a SIB should have given, and that were taken from the defaults. */
  missing: string[];
}

/** The keys at one place of the scenario. */
export interface Layer {
  path: string;
  keys: NetworkKeys;
}

const standardIn = ({ keys }: Layer): Standard | undefined => keys.standard ?? keys.sib?.standard;

/** One value that a layer gives. */
interface Entry {
  name: string;
  value: unknown;
  path: string;
  fromSib?: boolean;
}

function entriesOf(
  standard: Standard,
  { path, keys: { standard: _standard, sib, ...keys } }: Layer,
): Entry[] {
  const ownName = (name: string): string =>
    name === "preambleTransMax" && standard === "nbiot" ? "preambleTransMax-CE" : name;
  return [
    ...Object.entries(sib?.values ?? {}).map(([name, value]) => ({
      name,
      value,
      path: `${path}.${name}`,
      fromSib: true,
    })),
    ...Object.entries(keys).map(([name, value]) => ({ name: ownName(name), value, path: `${path}.${name}` })),
  ].filter(({ value }) => value !== undefined);
}

function allowed(standard: Standard, { name, path }: Entry, given: unknown): unknown {
  const parameter = PARAMETERS[standard][name];
  if (!parameter) return given;
  const value = typeof given === "object" ? undefined : valueOf(parameter, given as number | string);
  if (value !== undefined) return value;
  const unit = parameter.unit ? ` (${parameter.unit})` : "";
  throw new InputError(
    `is ${quote(given)}, but ${STANDARD_NAMES[standard]} allows only ${listValues(parameter.values)}${unit}`,
    path,
  );
}

/** A list that should have `length` values, with those changed that the entry gives. */
function changedList(standard: Standard, old: unknown[], entry: Entry, length: number): unknown[] {
  const { value, path, fromSib } = entry;
  const changes = Object.entries(typeof value === "object" ? value! : Array(length).fill(value));
  const fits = Array.isArray(value) ? value.length === length : changes.every(([i]) => Number(i) < length);
  if (!fits && !fromSib) {
    throw new InputError(
      `is ${quote(value)}, but the cell takes ${length} values here. It has one coverage level more than ${THRESHOLDS} has entries`,
      path,
    );
  }
  return Object.assign(
    [...old],
    Object.fromEntries(changes.map(([i, one]) => [i, allowed(standard, entry, one)])),
  );
}

/** The thresholds say how many levels there are, so a list of them may have any length. */
function thresholdsOf(entries: Entry[]): number[] {
  return entries
    .filter(({ name }) => name === THRESHOLDS)
    .reduce<unknown[]>(
      (old, entry) =>
        isTree(entry.value)
          ? changedList("nbiot", old, entry, old.length)
          : [entry.value].flat().map((one) => allowed("nbiot", entry, one)),
      NBIOT[THRESHOLDS].usual,
    ) as number[];
}

/** The layers that count, and their standard. A scheme with a SIB or standard of its own starts afresh. */
function layersInForce(layers: Layer[]): { standard: Standard; inForce: Layer[] } {
  const standard = layers.map(standardIn).findLast(Boolean);
  if (!standard) throw new InputError("needs a standard (lte or nbiot), or a sib", layers[0].path);
  const first = layers.findLastIndex(
    (layer, i) => layer.keys.sib || (i > 0 && standardIn(layers[i - 1]) !== standard && standardIn(layer)),
  );
  const inForce = layers.slice(Math.max(0, first));
  const [{ path, keys }] = inForce;
  if (keys.sib && keys.sib.standard !== standard) {
    const problem = `is ${standard}, but the SIB is that of an ${STANDARD_NAMES[keys.sib.standard]} cell`;
    throw new InputError(problem, `${path}.standard`);
  }
  return { standard, inForce };
}

/** Throws an `InputError` for a key of the other standard, or a value that the standard does not allow. */
export function networkOf(layers: Layer[]): Network {
  const { standard, inForce } = layersInForce(layers);
  const names = namesIn(standard);
  const entries = inForce.flatMap((layer) => entriesOf(standard, layer));
  const stranger = entries.find(({ name }) => !names.includes(name));
  if (stranger) throw new InputError(`is not a key of ${STANDARD_NAMES[standard]}`, stranger.path);
  const latest = (name: string): Entry | undefined => entries.findLast((entry) => entry.name === name);

  const parameters = Object.entries(PARAMETERS[standard]);
  const thresholds = thresholdsOf(entries);
  const settings: Record<string, unknown> = { standard, ...ASSUMPTIONS[standard] };
  for (const [name, { usual }] of parameters) settings[name] = usual;
  if (standard === "nbiot") {
    Object.assign(settings, carrierCosts(latest("inBand")?.value === true), { [THRESHOLDS]: thresholds });
  }
  for (const entry of entries.filter(({ name }) => name !== THRESHOLDS)) {
    const old = settings[entry.name];
    settings[entry.name] = Array.isArray(old)
      ? changedList(standard, old, entry, thresholds.length + 1)
      : allowed(standard, entry, entry.value);
  }

  const expected = inForce[0].keys.sib ? parameters.filter(([, { optional }]) => !optional) : [];
  return {
    settings: settings as Network["settings"],
    pathOf: (name) => latest(name)?.path ?? `${inForce.at(-1)!.path}.${name}`,
    missing: expected.map(([name]) => name).filter((name) => !latest(name)),
  };
}
