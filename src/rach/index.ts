export type { BarringRule, Observation } from "./barring.ts";
export type { AccessController, AccessPicker, CellSeen, LevelSeen, Signals } from "./control/custom.ts";
