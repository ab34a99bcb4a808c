export { tallyDelays } from "./delays";
export {
  admitDevices,
  beginEpisode,
  contendSlot,
  createEpisode,
  drawChoice,
  listDevices,
  updateBacklog,
} from "./episode";
