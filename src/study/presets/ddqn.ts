import type { Preset } from "../../model/model.ts";

export const ddqnPresets: Record<string, Preset> = {};
