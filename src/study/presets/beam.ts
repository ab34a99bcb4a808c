import type { Preset } from "../../model/model.ts";

export const beamPresets: Record<string, Preset> = {};
