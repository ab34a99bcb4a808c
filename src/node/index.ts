export { loadScenario } from "./scenario.ts";
export type { SlurmOptions } from "./slurm/index.ts";
export { type StudyOptions, runStudy } from "./study.ts";
export { withWorkers } from "./workers.ts";
