export { findCentroids, centroidDistances } from "./centroid";
