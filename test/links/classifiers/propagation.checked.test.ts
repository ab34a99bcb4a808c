// Belief propagation is exact on a graph with no loop. So on tiny frames it must agree with a sum over every way in
// which the unknown links could be strong and the devices could have sent unheard.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createRandom } from "../../../src/kernels/random.ts";
import { deriveFrame } from "../../../src/links/known.ts";
import { uploadFrame } from "../../../src/links/upload.ts";
import { Engine } from "../../../src/wasm/engine.ts";
import { assertClose } from "../../support/assert.ts";

const [SECTORS, SLOTS, DEVICES, P, STRAY_RATE] = [4, 3, 3, 0.45, 0.15];
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const has = (sets, row, slot) => (sets[4 * row] >> slot) & 1;
const RECEPTIONS = upTo(SECTORS).flatMap((sector) => upTo(SLOTS).map((slot) => ({ sector, slot })));

function drawFrame(random) {
  const draw = (count, chance) => upTo(DEVICES).map(() => upTo(count).map(() => random.uniform() < chance));
  const [strong, sends] = [draw(SECTORS, 0.55), draw(SLOTS, P)];
  const collisions = new Uint32Array(4 * SECTORS);
  const [heard, decoded] = [[], []];
  for (const { sector, slot } of RECEPTIONS) {
    const senders = upTo(DEVICES).filter((j) => strong[j][sector] && sends[j][slot]);
    if (senders.length > 1 || random.uniform() < STRAY_RATE) collisions[4 * sector] |= 1 << slot;
    else if (senders.length === 1) {
      if (!heard.includes(senders[0])) heard.push(senders[0]);
      decoded.push({ sector, slot, device: heard.indexOf(senders[0]) });
    }
  }
  const [sector, slot, device] = ["sector", "slot", "device"].map((key) =>
    Int32Array.from(decoded, (d) => d[key]),
  );
  const detections = { sector, slot, device, gainDb: new Float32Array(decoded.length) };
  const site = { siteX: Float64Array.of(0), siteY: Float64Array.of(0) };
  const network = { ...site, sectorsPerSite: SECTORS, slots: SLOTS, thresholdDb: 0, farM: 1 };
  return { frame: deriveFrame(network, { devices: heard.length, collisions, detections }), decoded };
}

/** The variables, unknown links first, and for each report the conditions under which each device reaches it. */
function modelOf({ frame, decoded }, linkPriors) {
  const priors = [...linkPriors];
  const devices = upTo(frame.reports.devices);
  const linkOf = ({ start, sector }, j, v) =>
    sector.findIndex((s, k) => s === v && k >= start[j] && k < start[j + 1]);
  const sending = devices.map((j) =>
    upTo(SLOTS).map((t) => (has(frame.sent, j, t) ? [] : [priors.push(P) - 1])),
  );
  const reports = RECEPTIONS.map(({ sector, slot }) => ({
    collided: has(frame.reports.collisions, sector, slot),
    decoded: decoded.filter((d) => d.sector === sector && d.slot === slot).length,
    senders: devices.flatMap((j) => {
      if (linkOf(frame.measured, j, sector) >= 0) return [sending[j][slot]];
      const link = linkOf(frame.unknown, j, sector);
      return link >= 0 ? [[link, ...sending[j][slot]]] : [];
    }),
  }));
  return { priors, reports };
}

function exactChances({ priors, reports }) {
  const weightIfTrue = priors.map(() => 0);
  let total = 0;
  for (let world = 0; world < 2 ** priors.length; world++) {
    const holds = (variable) => (world >> variable) & 1;
    let weight = priors.reduce((product, prior, v) => product * (holds(v) ? prior : 1 - prior), 1);
    for (const { collided, decoded, senders } of reports) {
      const count = senders.filter((conditions) => conditions.every(holds)).length;
      if (collided) weight *= count > 1 ? 1 : STRAY_RATE;
      else weight *= count === decoded ? 1 - STRAY_RATE : 0;
    }
    total += weight;
    priors.forEach((_, v) => (weightIfTrue[v] += holds(v) * weight));
  }
  return weightIfTrue.map((weight) => weight / total);
}

/** The reports that say something, each with its variables that can be true; undefined if they close a loop. */
function treeOf({ reports }, chances) {
  const part = chances.map((_, v) => v);
  const root = (v) => (part[v] === v ? v : root(part[v]));
  const factors = [];
  for (const { collided, senders } of reports) {
    const known = senders.filter((conditions) => conditions.length === 0).length;
    if (known > 1) continue;
    // A slot that is ruled out only by an unknown link keeps a chance, so this drops just those ruled out for sure.
    const edges = senders.filter(
      (conditions) => conditions.length > 0 && conditions.every((v) => chances[v] > 0),
    );
    const roots = edges.flat().map(root);
    if (new Set(roots).size < roots.length) return undefined;
    for (const v of roots) part[v] = roots[0];
    factors.push({ missing: collided ? 2 - known : 0, edges });
  }
  return factors;
}

test("on tiny frames with no loop, belief propagation gives the exact chance of each unknown link", () => {
  const [engine, random] = [new Engine(), createRandom({ seed: 1 })];
  // Factors on which the answer rests, by the senders that they are short of.
  const met = [0, 0, 0];
  for (let trial = 0; trial < 1500; trial++) {
    const drawn = drawFrame(random);
    const links = drawn.frame.unknown.sector.length;
    if (links === 0) continue;
    const priors = random.uniforms(links).map((u) => 0.05 + 0.9 * u);
    const model = modelOf(drawn, priors);
    const exact = exactChances(model);
    const factors = treeOf(model, exact);
    if (!factors) continue;
    for (const { missing, edges } of factors)
      if (edges.some((edge) => edge.length === 2) && (missing < 2 || edges.length > 1)) met[missing]++;

    engine.scoped(() => {
      const odds = engine.wasm.probePropagation(
        uploadFrame(engine, drawn.frame),
        engine.upload(priors),
        P,
        STRAY_RATE,
        60,
      );
      // Each of a dozen messages has a few roundings of 6e-8, which dividing by a stray rate's odds makes 1e-6.
      engine
        .view(Float32Array, odds, links)
        .forEach((o, k) => assertClose(o / (1 + o), exact[k], 1e-5, `trial ${trial}`));
    });
  }
  assert.ok(Math.min(...met) >= 5, `too few of some kind of factor: ${met.join()}`);
});

test.run();
