export { createRandom, type Random, type StreamAddress } from "./random.ts";
export * from "./radio.ts";
export {
  type PilotOutcome,
  type Pilots,
  type SectorArray,
  detectPilots,
  sectorGains,
  slotWords,
} from "./pilots.ts";
export * from "./matrix.ts";
