export { findMeasuredLinks, findUnknownLinks } from "./known";
export { countCaptures, indexDetections, openCapturedCells } from "./capture";
export { linkDistances } from "./centroid";
