export { loadScenario } from "./scenario.ts";
export { withWorkers } from "./workers.ts";
