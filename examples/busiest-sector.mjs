// A beam controller of your own: a function from the waiting devices in each sector to rising edges in degrees.
// This one cuts the busiest sector into narrow beams, and leaves two wide ones for the rest of the cell.
// Compare it with the built-in schemes: rachlab run examples/own-controller.yaml

/** @type {import("rachlab").BeamController} */
export default function busiestSector(backlog, { beams }) {
  const sectorDeg = 360 / backlog.length;
  const centreDeg = backlog.indexOf(Math.max(...backlog)) * sectorDeg;
  const narrow = beams - 2;
  if (narrow < 1 || backlog.length < 2) return Array.from({ length: beams }, (_, i) => (i * 360) / beams);

  const edges = [];
  for (let i = 0; i <= narrow; i++) edges.push(centreDeg + (i / narrow - 0.5) * sectorDeg);
  edges.push(centreDeg + 180);
  return edges;
}
