// A host program that uses tfjs for work of its own. Each case needs a fresh process, as tfjs's state is global.
import { execFileSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";

const PRELUDE = `
  import * as tf from "@tensorflow/tfjs-core";
  import "@tensorflow/tfjs-layers";
  import { run } from "rachlab";
  const addCpuBackend = () => import("@tensorflow/tfjs-backend-cpu");
  const ddqn = { type: "ddqn", episodes: 12, validation: { episodes: 2 } };
  const train = (options) => run({ model: "beam", replications: 2, schemes: { ddqn } }, options);
  const seen = new Set();
  // The wasm backend has no gradient for \`gather\`.
  const ownWork = () => seen.add(tf.grad((x) => tf.gather(x, [1]))(tf.ones([2])).dataSync() + " on " + tf.getBackend());`;

function hostSees(program) {
  const code = `${PRELUDE} ${program}; console.log(...seen);`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", code], { stdio: "pipe" }).toString();
}

test("the host keeps its backend after a training, and at every moment during it", () => {
  const program = `await addCpuBackend(); await tf.setBackend("cpu");
    const timer = setInterval(ownWork, 1);
    await train({ onTraining: ownWork });
    clearInterval(timer);
    ownWork()`;
  assert.is(hostSees(program), "0,1 on cpu\n");
});

test("a host that has yet to choose a backend gets the one that it would have got", () => {
  assert.is(hostSees("await addCpuBackend(); await train(); ownWork()"), "0,1 on cpu\n");
  assert.is(hostSees("await train(); await addCpuBackend(); ownWork()"), "0,1 on cpu\n");
});

test("a host with no backend of its own can use ours", () => {
  assert.is(hostSees("await train(); seen.add(tf.add(1, 2).dataSync() + tf.getBackend())"), "3wasm\n");
});

test.run();
