export { createRandom, type Random, type StreamAddress } from "./random.ts";
export * from "./radio.ts";
export * from "./pilots.ts";
export * from "./matrix.ts";
