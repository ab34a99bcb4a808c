export type { BarringRule, Observation } from "./barring.ts";
