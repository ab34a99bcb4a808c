export { advanceAccess, createAccess, startAccess } from "./access";
export { createDrawnArrivals, createGivenArrivals } from "./arrivals";
export { createBarring, setBarringPass } from "./barring";
export { delayOfBin } from "./delays";
export { createProcedure } from "./procedure";
export { detectedPreambles, finishAccess, idlePreambles, locateAccessTotals } from "./results";
export { PLANNED_OCCASIONS, createUplink } from "./uplink";
