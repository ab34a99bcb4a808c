export type { BeamReception } from "./cells.ts";
export {
  BeamEnvironment,
  type BeamAction,
  type BeamEnvironmentOptions,
  type BeamObservation,
  type BeamSnapshot,
  type BeamStep,
} from "./environment.ts";
export type { BeamController, SlotInfo } from "./schemes/custom.ts";
