/** Okabe and Ito's colours, then Tol's: apart for colour-blind readers, and visible on white and on black. */
export const PALETTE = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#56b4e9",
  "#999933",
  "#8877dd",
  "#aa4499",
  "#44aa99",
];
