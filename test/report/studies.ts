// Small studies whose figures are hard to label.
const rach = {
  model: "rach",
  replications: 2,
  traffic: { devices: 2000, shape: "burst" },
  schemes: { plain: {} },
};
const spread = { ...rach, traffic: { devices: 2000, shape: "uniform" } };
const longName = "the scheme that the vendor proposed for the northern district, as amended in May";

export const STUDIES = {
  constant: {
    model: "cran",
    replications: 2,
    frames: 1,
    network: { sites: 9, sideM: 95 },
    access: { activeDevices: 40 },
    schemes: { baseline: { type: "baseline" } },
    sweep: { "access.overhead": [0.1, 0.2, 0.3] },
  },
  layouts: {
    model: "beam",
    replications: 20,
    schemes: { static: { type: "static" }, mine: { type: "fixed", edgesDeg: [0] } },
    sweep: {
      "schemes.mine.edgesDeg": [
        [0],
        [-30, 0, 30, 150, 180, 210],
        [-30, -10, 10, 30, 150, 210],
        Array.from({ length: 24 }, (_, i) => 15 * i),
      ],
    },
  },
  "barring rules": {
    ...rach,
    sweep: {
      "schemes.plain.barring": [
        { type: "fixed", factor: 0.5, timeS: 4 },
        { type: "fixed", factor: 0.1, timeS: 16 },
        { type: "estimated" },
        { type: "rotating", rotateMs: 1280 },
      ],
    },
  },
  "one far value": { ...spread, sweep: { "traffic.periodS": [10, 12, 15, 20, 3600] } },
  "one far value, and 0": { ...spread, sweep: { "traffic.periodS": [0, 10, 12, 15, 20, 3600] } },
  "long names and numbers": {
    ...rach,
    schemes: {
      [longName]: {},
      ["W".repeat(60)]: { beams: 6 },
      北部地区の基地局で提案された方式の第二版と改訂版: { beams: 1 },
    },
    sweep: { seed: [1e9 + 1, 1e9 + 2, 1e9 + 4], [`schemes.${longName}.beams`]: [1, 6] },
  },
  "many cases": {
    ...rach,
    schemes: { plain: {}, barred: { barring: { type: "estimated" } } },
    cases: Array.from({ length: 40 }, (_, i) => ({
      name: `Harbour district, mast ${i}`,
      "traffic.devices": 100 + ((i * 373) % 1500),
    })),
  },
};
