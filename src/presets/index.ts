import type { Preset } from "../model/model.ts";
import { beamPresets } from "./beam.ts";
import { cranPresets } from "./cran.ts";
import { ddqnPresets } from "./ddqn.ts";
import { rachPresets } from "./rach.ts";

const all: Record<string, Preset> = { ...beamPresets, ...ddqnPresets, ...cranPresets, ...rachPresets };

function byName<T>(pick: (preset: Preset) => T): Readonly<Record<string, T>> {
  return Object.fromEntries(Object.entries(all).map(([name, preset]) => [name, pick(preset)]));
}

/** Ready scenarios by name: `run(presets["beam-compare"])`. */
export const presets = byName((preset) => preset.scenario);
export const presetDescriptions = byName((preset) => preset.description);
