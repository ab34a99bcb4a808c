export { elementsForWidth, fillArrayFactor } from "./array-factor";
export { createCell } from "./cell";
export { createLayout, steerLayout, tabulateLayout } from "./layout";
export { createPlanner, planLayout } from "./planner";
export { loneSuccess } from "./shadowing";
export { createReceiver } from "./receiver";
export { decodeDevices, MAX_SNR_DB } from "./slot";
