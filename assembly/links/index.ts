export { findMeasuredLinks, findUnknownLinks } from "./known";
