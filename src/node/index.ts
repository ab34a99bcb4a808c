export { loadScenario } from "./scenario.ts";
