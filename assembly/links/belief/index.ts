export { findCentroids, centroidDistances } from "./centroid";
export {
  createArchive,
  extendArchive,
  restoreArchive,
  archiveLength,
  archiveWords,
  forget as trimArchive,
} from "./archive";
export { prepareBelief, createEvidence, classifyByBelief } from "./classifier";
export { splitCells } from "./cells";
