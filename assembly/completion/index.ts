export { estimateFromHolders, listHolders } from "./holders";
export { Estimate, estimateEntries } from "./estimates";
export { createHearing, predictHearing, trainHearing } from "./hearing";
export { KEPT as NEIGHBOURS_KEPT, createNeighbours, describeDonors, searchDonors } from "./neighbours";
