import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { drawFigure } from "../../src/report/draw.ts";
import { figuresOf } from "../../src/report/figures.ts";
import { run } from "../../src/study/run.ts";
import { assertClose } from "../support/assert.ts";
import { STUDIES } from "./studies.ts";

const { document } = parseHTML("<html></html>");
const draw = (figure, size = {}) => drawFigure(figure, { document, titled: true, ...size });
const line = (x, y, more = {}) => ({
  id: "f",
  title: "F",
  x: { label: "x" },
  y: { label: "y" },
  layers: [{ mark: "line", x, y }],
  ...more,
});
const ticksOf = (svg, axis) =>
  [...svg.querySelectorAll(`[aria-label="${axis}-axis tick label"] text`)].map((text) => text.textContent);
const figureOf = async (scenario, id) =>
  (await figuresOf(await run(scenario))).find((figure) => figure.id === id);

test("a curve of one point is drawn as a dot", () => {
  const dots = (x, y) => draw(line(x, y)).querySelectorAll('[aria-label="dot"] > *').length;
  assert.equal([dots([1], [2]), dots([1, 2], [2, null]), dots([1, 2], [2, 3])], [1, 1, 0]);
});

test("with two groups a scheme keeps its colour, and the axis says whose share it is", async () => {
  const traffic = { devices: 50 };
  const groups = { meters: { traffic }, alarms: { traffic } };
  const figure = await figureOf(
    { model: "rach", replications: 1, groups, schemes: { a: {}, b: {} } },
    "connected",
  );
  assert.equal(
    figure.layers.map(({ series, style, dashed }) => `${series} ${style} ${dashed}`),
    ["a meters false", "a alarms true", "b meters false", "b alarms true"],
  );
  assert.is(figure.y.label, "Share of the group's devices");
});

test("a metre is as long on both axes of a map, whatever its shape, and it fits a page", () => {
  for (const [east, north, size] of [
    [316, 316],
    [2000, 1320],
    [10, 9000],
    [0, 0],
    [316, 316, { height: 300 }],
  ]) {
    const svg = draw(line([-1, east - 1], [-1, north - 1], { equalAspect: true }), size);
    const [x, y] = ["x", "y"].map((axis) => Math.abs(svg.scale(axis).apply(1) - svg.scale(axis).apply(0)));
    assertClose(x / y, 1, 1e-9);
    assert.ok(Number(svg.getAttribute("height")) < 800);
  }
});

test("ticks are readable for a level line, long numbers and log axes", () => {
  assert.equal(ticksOf(draw(line([1, 2], [0.5, 0.5])), "y"), ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]);
  assert.ok(draw(line([1, 2], [0, 6e6])).scale("x").range[0] > 6.5 * "6,000,000".length + 20);
  const logTicks = (x) => ticksOf(draw(line(x, [0, 1], { x: { label: "x", log: true } })), "x");
  assert.equal(logTicks([15, 130]), ["10", "20", "50", "100", "200"]);
  assert.equal(logTicks([1e-4, 1]), ["10⁻⁴", "10⁻³", "10⁻²", "10⁻¹", "1"]);
  assert.equal(logTicks([15, 15]), ["10", "20"]);
});

const meters = {
  model: "rach",
  replications: 2,
  traffic: { devices: 300, shape: "uniform" },
  schemes: { plain: {} },
};

test("a sweep from 0 over decades keeps its low values apart", async () => {
  const sweep = { "traffic.periodS": [0, 2, 5, 30, 300] };
  const svg = draw(await figureOf({ ...meters, sweep }, "sweep-success-probability"));
  assert.equal(ticksOf(svg, "x"), ["0", "2", "5", "30", "300"]);
  assert.ok(svg.scale("x").apply(2) - svg.scale("x").apply(0) > 30);
});

test("a constant is a level line, whatever its rounding", async () => {
  const noisy = draw(line([1, 2, 3], [99, 98.99999999999986, 99]));
  assert.equal(ticksOf(noisy, "y").slice(0, 2), ["0", "20"]);
  const figure = await figureOf(STUDIES.constant, "sweep-predicted-detection-rate");
  const scale = draw(figure).scale("y");
  const heights = figure.layers[0].y.map((value) => scale.apply(value));
  assert.ok(Math.max(...heights) - Math.min(...heights) < 1);
});

test("a swept key has its name and unit, and a group of keys is in words", async () => {
  const period = await figureOf(STUDIES["one far value"], "sweep-success-probability");
  assert.equal([period.title, period.x.label], ["Success against period", "Period (s)"]);
  const rules = await figureOf(STUDIES["barring rules"], "sweep-success-probability");
  assert.is(rules.y.categories.at(-1), "fixed, factor 0.5, time 4 s");
  assert.not.ok(rules.layers.some(({ mark }) => mark === "line"));
});

test("one late arrival leaves a 10 s burst its shape", async () => {
  const file = `time_s\n${Array.from({ length: 3000 }, (_, i) => i / 300).join("\n")}\n3600\n`;
  const figures = await figuresOf(await run({ ...meters, traffic: { file } }));
  const [connected, backlog] = ["connected", "backlog"].map((id) => figures.find((each) => each.id === id));
  const { x, y } = connected.layers[0];
  // Bins there are under 0.5 s, and a device connects within 0.1 s.
  assertClose(x[y.findIndex((share) => share >= 0.5)], 5, 0.6);
  assert.ok(x.at(-1) < 12 && Math.max(...backlog.layers[0].y) > 1);
});

test("the delays that 0.1.0 counted from 1 are drawn from 0, as its table has them", async () => {
  const stored = JSON.parse(readFileSync("test/fixtures/0.1.0/beam-folder/result.json", "utf8"));
  const figure = (await figuresOf(stored)).find(({ id }) => id === "delay-cdf");
  const { x, y } = figure.layers[0];
  assert.is(x[y.findIndex((share) => share >= 0.5)], stored.rows[0].metrics.p50DelaySlots.mean);
  assert.is(figure.y.label, "Share of served devices");
});

test("the timeline names the activations", async () => {
  assert.match(draw(await figureOf(meters, "timeline")).textContent, "activations");
  const burst = await figureOf({ ...meters, traffic: { devices: 300, shape: "burst" } }, "timeline");
  assert.match(draw(burst).textContent, "activations");
});

test("a figure's own legend says what its line styles mean", async () => {
  const scenario = {
    model: "cran",
    replications: 1,
    frames: 1,
    network: { sites: 9, sideM: 95 },
    access: { activeDevices: 40 },
    sweep: { "access.probability": [0.1, 0.2] },
  };
  assert.match(draw(await figureOf(scenario, "roc-across-sweep")).textContent, /baseline.*centroid.*belief/);
  assert.match(
    draw(await figureOf(scenario, "detection-against-probability")).textContent,
    /simulated.*eq\. 10/,
  );
});

test.run();
