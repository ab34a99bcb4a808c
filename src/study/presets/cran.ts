import type { Preset } from "../../model/model.ts";

export const cranPresets: Record<string, Preset> = {};
