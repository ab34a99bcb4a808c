import { PAPER_LAYOUTS_DEG } from "../../beam/scheme.ts";
import { isTree } from "../../model/tree.ts";
import type { View } from "../workbench.ts";
import { createStage } from "./stage.ts";
import { createTraining, isTrainingFigure } from "./training.ts";

const BEAMS_KNOB = {
  path: "cell.beams",
  label: "Static and adaptive beams",
  steps: [1, 2, 3, 4, 6, 8, 12, 16, 24],
};

const usesCellBeams = (scheme: unknown): boolean =>
  isTree(scheme) && (scheme.type === "static" || scheme.type === "adaptive");

export const beamView: View = {
  title: "Point the beams at the crowd",
  lead:
    "Devices that pick the same preamble collide, unless a beam tells them apart. " +
    "Narrow beams on the hot spot clear it sooner. Can you beat the adaptive controller?",
  opening: {
    model: "beam",
    replications: 1000,
    stopBacklog: 10,
    schemes: {
      static: { type: "static" },
      random: { type: "random" },
      adaptive: { type: "adaptive" },
      mine: { type: "fixed", edgesDeg: PAPER_LAYOUTS_DEG[0] },
    },
  },
  knobs: ({ schemes }) => [
    {
      path: "traffic.arrivalRate",
      label: "Devices",
      steps: [25, 50, 100, 150, 200, 250, 300, 400, 500, 750, 1000],
    },
    {
      path: "traffic.hotspotRatio",
      label: "Hot spot against the rest",
      steps: [0.2, 0.5, 1, 2, 5, 10, 20, 50],
    },
    { path: "cell.preambles", label: "Preambles", steps: [8, 16, 24, 32, 48, 54, 64, 96, 128] },
    ...(Object.values(schemes).some(usesCellBeams) ? [BEAMS_KNOB] : []),
    { path: "cell.radiusKm", label: "Cell radius", steps: [1, 2, 4, 6, 8, 10, 12] },
  ],
  stage: (session) => [createStage(session), createTraining(session)],
  isStaged: (figure) => isTrainingFigure(figure) || figure.id.includes("beam-patterns"),
};
