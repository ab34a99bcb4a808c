export type { BarringRule, Observation } from "./barring.ts";
export type { AccessController, CellSeen, LevelSeen, Signals } from "./control/custom.ts";
