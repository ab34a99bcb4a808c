export { blendCells, createNeighbours, describeDonors, searchDonors } from "./neighbours";
