export { createAccess } from "./access";
export { PLANNED_OCCASIONS } from "./beams";
export { CARRIER_AHEAD_MS } from "./carrier";
export {
  advanceClock,
  beginWithWanted,
  createClock,
  openLevel,
  openMs,
  restartClock,
  waitedMs,
} from "./clock";
export { delayOfBin } from "./delays";
export { ACCESS_CLASSES } from "./devices";
export { Seen } from "./sensor";
export { MOST_TRANSMISSIONS, createTally, tallyReplication } from "./tally";
export { Series, createTimeline } from "./timeline";
