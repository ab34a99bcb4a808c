import * as tf from "@tensorflow/tfjs-core";
import * as tfl from "@tensorflow/tfjs-layers";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import duelingNetwork from "../../examples/dueling-network.mjs";
import { createRandom } from "../../src/kernels/random.ts";
import { createDenseNetwork } from "../../src/learn/network.ts";
import { policyFiles, policyFromFiles as read } from "../../src/learn/policy-files.ts";
import { networkOf, policyOf } from "../../src/learn/policy.ts";
import { greedyAction, openPredictor } from "../../src/learn/predictor.ts";
import { buildNetwork } from "../../src/learn/tfjs/models.ts";
import { Engine, withEngine } from "../../src/wasm/engine.ts";
import { assertAllClose, assertRefused } from "../support/assert.ts";

const shape = { inputs: 6, actions: 3 };
const facts = {
  inputs: 6,
  actions: [
    [0, 90],
    [0, 180],
    [0, 270],
  ],
  inputScale: 1 / 300,
  valueScale: 300,
};
const random = createRandom({ seed: 1 });
const state = random.uniforms(6);
const policies = {
  dense: policyOf(createDenseNetwork([6, 9, 5, 3], random), facts),
  custom: policyOf(await buildNetwork(duelingNetwork, shape, random), facts),
};

/** Without its checksum, which would hide every other fault. */
function edited(policy, edit) {
  const files = policyFiles(policy);
  const model = JSON.parse(files["model.json"]);
  delete model.userDefinedMetadata.rachlab.checksum;
  edit(model, files);
  return { ...files, "model.json": JSON.stringify(model) };
}

for (const [kind, policy] of Object.entries(policies)) {
  test(`a ${kind} policy survives its files and JSON unchanged`, async () => {
    assert.equal(await read(policyFiles(policy)), policy);
    assert.equal(JSON.parse(JSON.stringify(policy)), policy);
  });

  test(`a ${kind} policy opens in plain tf.loadLayersModel, with the same values and its facts`, async () => {
    const files = policyFiles(policy);
    const fetchFunc = async (url) => new Response(files[url.split("/").at(-1)]);
    const model = await tfl.loadLayersModel(tf.io.http("memory:/saved/model.json", { fetchFunc }));
    const ours = await openPredictor(new Engine(), networkOf(policy), shape);
    assertAllClose(model.predict(tf.tensor2d(state, [1, 6])).dataSync(), ours.actionValues(state), 1e-6);
    const { checksum: _checksum, ...stated } = model.getUserDefinedMetadata().rachlab;
    assert.equal(stated, { format: 1, ...facts });
  });

  test(`a damaged ${kind} policy gives an action or an InputError, and leaks nothing`, async () => {
    const paths = (value) =>
      value && typeof value === "object"
        ? Object.keys(value).flatMap((name) => [[name], ...paths(value[name]).map((rest) => [name, ...rest])])
        : [];
    const places = paths(JSON.parse(policyFiles(policy)["model.json"]));
    const odd = fc.constantFrom(undefined, null, 0, -1, 0.5, 7, 1e9, "", "relu", "1e9", "__proto__", [], {}, [
      null,
      1e9,
    ]);
    const changed = fc
      .tuple(fc.constantFrom(...places), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })))
      .map(([path, value]) =>
        edited(
          policy,
          (model) => (path.slice(0, -1).reduce((at, name) => at[name], model)[path.at(-1)] = value),
        ),
      );
    const flipped = fc
      .tuple(fc.constantFrom("model.json", "weights.bin"), fc.nat(), fc.nat(255), fc.boolean())
      .map(([name, at, byte, cut]) => {
        const files = policyFiles(policy);
        const bytes = Buffer.from(files[name]);
        bytes[at % bytes.length] = byte;
        return { ...files, [name]: cut ? bytes.subarray(0, at % bytes.length) : bytes };
      });
    const tensors = tf.memory().numTensors;
    const usable = async (files) => {
      const loaded = await read(files);
      const { inputs, actions } = loaded;
      if (inputs !== 6) return;
      await withEngine(async (engine) => {
        const predictor = await openPredictor(engine, networkOf(loaded), { inputs, actions: actions.length });
        try {
          assert.ok(actions[greedyAction(predictor, state)]);
        } finally {
          predictor.dispose();
        }
      });
    };
    const property = fc.asyncProperty(fc.oneof(changed, changed, flipped), async (files) => {
      await usable(files).catch((error) => assert.is(error.name, "InputError", error.stack));
      assert.is(tf.memory().numTensors, tensors);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
}

test("each fault of a saved policy is named", async () => {
  const faults = [
    [
      (model) => delete model.userDefinedMetadata,
      /policy\/model.json: userDefinedMetadata: .*must say what the actions are/,
    ],
    [(model) => (model.userDefinedMetadata.rachlab.format = 2), /rachlab.format: found 2; must be 1/],
    [
      (model) => model.userDefinedMetadata.rachlab.actions.pop(),
      /to 3 values, but it lists 6 inputs and 2 actions/,
    ],
    [(model) => (model.weightsManifest[0].paths = ["../weights.bin"]), /must name a file beside the model/],
    [(model) => (model.weightsManifest[0].weights[0].quantization = { dtype: "uint8" }), /quantization/],
    [(model) => (model.modelTopology.config.layers[0].config.units = 1e9), /size 1000000000/],
    [
      (_, files) => (files["weights.bin"] = files["weights.bin"].slice(4)),
      /take 520 bytes, but their shapes need 524/,
    ],
    [(_, files) => files["weights.bin"].fill(255, 8, 12), /weight 2 is NaN/],
  ];
  for (const [edit, message] of faults)
    await assertRefused(() => read(edited(policies.dense, edit)), message);
  await assertRefused(() => read({ "model.json": "{" }), /is not JSON/);
});

test("a change to any weight, action or scale fails the checksum, and a policy without one loads", async () => {
  const files = policyFiles(policies.dense);
  for (let at = 0; at < files["weights.bin"].length; at += 4) {
    const weights = files["weights.bin"].with(at, files["weights.bin"][at] ^ 1);
    await assertRefused(() => read({ ...files, "weights.bin": weights }), /does not match its checksum/);
  }
  for (const number of ["270", "300", "0.003"]) {
    const model = files["model.json"].replace(` ${number}`, ` ${number}1`);
    await assertRefused(() => read({ ...files, "model.json": model }), /does not match its checksum/);
  }
  assert.equal(await read(edited(policies.dense, () => {})), policies.dense);
});

test("a graph on which tfjs would wait for ever is refused", async () => {
  for (const input of [
    () => ["absent", 0, 0, {}],
    (layers) => [layers[0].name, 1, 0, {}],
    (layers) => [layers.at(-1).name, 0, 0, {}],
  ]) {
    const files = edited(policies.custom, ({ modelTopology: { config } }) => {
      config.layers[1].inbound_nodes = [[input(config.layers)]];
    });
    await assertRefused(() => read(files), /no layer gives the input of layer/);
  }
});

test("a damaged initialiser is never run", async () => {
  const files = edited(policies.custom, ({ modelTopology: { config } }) => {
    config.layers[1].config.kernel_initializer.config.scale = {};
  });
  const predictor = await openPredictor(new Engine(), networkOf(await read(files)), shape);
  assert.is(predictor.actionValues(state).length, 3);
});

test("weights split over several files are joined", async () => {
  const files = edited(policies.dense, (model, all) => {
    model.weightsManifest[0].paths = ["a.bin", "b.bin"];
    Object.assign(all, { "a.bin": all["weights.bin"].slice(0, 101), "b.bin": all["weights.bin"].slice(101) });
  });
  assert.equal(await read(files), policies.dense);
});

test("values that overflow are an error, not a choice", async () => {
  const network = networkOf(policies.dense);
  network.weights.fill(1e30);
  const predictor = await openPredictor(new Engine(), network, shape);
  await assertRefused(() => greedyAction(predictor, state), /Infinity, but values must be finite/);
});

test.run();
