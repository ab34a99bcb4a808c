export { ESTIMATES, LOW_RANK_ESTIMATE, blendEntries } from "./blend";
export { createNeighbours, describeDonors, searchDonors } from "./neighbours";
