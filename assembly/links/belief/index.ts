export { findCentroids, centroidDistances } from "./centroid";
export {
  openArchive,
  makeArchiveRoom,
  restoreArchive,
  trimArchive,
  archiveLength,
  archiveWords,
} from "./archive";
export { prepareBelief, createEvidence, classifyByBelief } from "./classifier";
