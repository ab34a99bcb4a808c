export { tallyDelays } from "./delays";
export {
  admitDevices,
  beginEpisode,
  contendSlot,
  createEpisode,
  drawChoice,
  fillServedSlots,
  updateBacklog,
} from "./episode";
