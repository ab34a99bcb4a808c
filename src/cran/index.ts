export { readSites, type Site } from "../links/sites/read.ts";
export { type SimulatedFrame, simulateFrames } from "./frames.ts";
export type { CranScenario } from "./scenario.ts";
export type { World } from "./world.ts";
