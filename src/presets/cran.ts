import type { Preset } from "../model/model.ts";

/** The paper gives no d_thr. This one is 170 m on its network, and scales with the channel. */
const paper = { model: "cran", network: { farM: "tight" } };
/** The paper's operating point: λ_ra = λ_in/ρ. */
const access = { activeDevices: 506 };
const baseline = { type: "baseline" };
const oneFrame = { ...paper, replications: 1, frames: 1, access, schemes: { baseline } };

export const cranPresets: Record<string, Preset> = {
  "cran-compare": {
    description: "Link classifiers on the paper's C-RAN: 100 sites, 500 arrivals a frame, 100 pilot slots",
    scenario: {
      ...paper,
      schemes: { baseline, centroid: { type: "centroid" }, als: { type: "als" }, belief: { type: "belief" } },
    },
  },
  "cran-fig3": {
    description: "The C-RAN paper's Fig. 3: a map of the network (use --out)",
    scenario: oneFrame,
  },
  "cran-fig4": { description: "Its Fig. 4: sector gain against distance (use --out)", scenario: oneFrame },
  "cran-fig5": {
    description: "Its Fig. 5: devices detected against the access probability, beside eq. 10",
    scenario: {
      ...paper,
      frames: 2,
      access,
      schemes: { baseline },
      sweep: {
        "access.overhead": [0.05, 0.1, 0.2, 0.5],
        "access.probability": [0.005, 0.01, 0.02, 0.03, 0.045, 0.06, 0.08, 0.12, 0.2, 0.3],
      },
    },
  },
  "cran-fig6": {
    description: "Its Fig. 6: the ROC of the baseline and of gradient descent, at four overheads (minutes)",
    scenario: {
      ...paper,
      frames: 1,
      access,
      schemes: {
        baseline,
        gradient: { type: "gradient" },
        "gradient, two frames": { type: "gradient", window: 2 },
      },
      sweep: { "access.overhead": [0.1, 0.15, 0.2, 0.3] },
    },
  },
};
