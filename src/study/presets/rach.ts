import type { Preset } from "../../model/model.ts";

export const rachPresets: Record<string, Preset> = {};
