export { createAccess } from "./access";
export { PLANNED_OCCASIONS } from "./beams";
export { CARRIER_AHEAD_MS } from "./carrier";
export {
  Observed,
  advanceClock,
  createClock,
  openLevel,
  openMs,
  restartClock,
  setBackoff,
  setGate,
  waitedMs,
  wantBarring,
} from "./clock";
export { delayOfBin } from "./delays";
export { ACCESS_CLASSES } from "./devices";
export { advanceFeedback, createFeedback, restartFeedback } from "./feedback";
export { Seen } from "./sensor";
export { MOST_TRANSMISSIONS, createTally, tallyReplication } from "./tally";
export { Series, createTimeline } from "./timeline";
export { ALL_CLASSES } from "./barring";
export { CYCLE_MS, USABLE_IN_CYCLE } from "./downlink";
