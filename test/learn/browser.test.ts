import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { run } from "../../src/study/run.ts";
import { assertClose } from "../support/assert.ts";
import { findProgram, testNeeding } from "../support/needs.ts";

const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
const quick = { type: "ddqn", episodes: 12, validation: { episodes: 5 } };
const scenario = {
  model: "beam",
  replications: 20,
  stopBacklog: 10,
  schemes: { fused: { ...quick, learner: "fused" }, tfjs: quick },
};
const worker = `
  import { run, setTfjsWasmUrl } from "./src/index.ts";
  setTfjsWasmUrl("/assets/tfjs.wasm");
  run(${JSON.stringify(scenario)}).then(({ rows }) => postMessage(rows), (error) => postMessage(error.stack));`;

testNeeding("Chromium", executablePath)(
  "both learners train in a bundled browser worker, fused to the same bits",
  async () => {
    const { outputFiles } = await build({
      stdin: { contents: worker, resolveDir: "." },
      bundle: true,
      format: "esm",
      target: "es2022",
      write: false,
    });
    const wasm = readFileSync("node_modules/@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm");
    const files = {
      "/worker.js": ["text/javascript", outputFiles[0].text],
      "/assets/tfjs.wasm": ["application/wasm", wasm],
    };
    const server = createServer((request, response) => {
      const [type, body] = files[request.url] ?? ["text/html", ""];
      response.writeHead(200, { "content-type": type }).end(body);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const browser = await chromium.launch({ executablePath });
    try {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      const rows = await page.evaluate(`new Promise((resolve) => {
      const worker = new Worker("/worker.js", { type: "module" });
      worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
    })`);
      assert.ok(Array.isArray(rows), rows);
      const [fused, tfjs] = rows;
      const here = await run({ ...scenario, schemes: { ...scenario.schemes, tfjs: scenario.schemes.fused } });
      assert.equal([fused.metrics, fused.curves], [here.rows[0].metrics, here.rows[0].curves]);
      // The learners start from the same weights and meet the same episodes.
      const [first] = fused.curves.trainingLoss.y;
      assertClose(tfjs.curves.trainingLoss.y[0], first, 2e-3 * first);
    } finally {
      await browser.close();
      server.close();
    }
  },
);

test.run();
