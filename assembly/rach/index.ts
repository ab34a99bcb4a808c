export { advanceAccess, createAccess, startAccess } from "./access";
export { createDrawnArrivals } from "./arrivals";
export { createBarring, setBarringPass } from "./barring";
export { delayOfBin } from "./delays";
export { createProcedure } from "./procedure";
export { detectedPreambles, finishAccess, idlePreambles } from "./results";
export { TIMELINE_BINS, TIMELINE_SERIES } from "./timeline";
export { PLANNED_OCCASIONS, createUplink } from "./uplink";
