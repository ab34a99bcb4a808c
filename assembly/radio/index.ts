export { createCell } from "./cell";
export { createEstimator } from "./estimator";
export { createLayout } from "./layout";
export { createPlanner, planEdges } from "./planner";
export { createRecentLayouts } from "./recent-layouts";
export { loneSuccess } from "./shadowing";
export { createReceiver } from "./receiver";
