export { findMeasuredLinks, findUnknownLinks } from "./known";
export { linkDistances } from "./centroid";
