export { tallyDelays } from "./delays";
export {
  admitArrivals,
  beginEpisode,
  contendSlot,
  contendSteered,
  createEpisode,
  drawChoice,
  fillServedSlots,
  updateBacklog,
} from "./episode";
