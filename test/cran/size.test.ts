import { test } from "uvu";
import * as assert from "uvu/assert";
import { areaOf } from "../../src/cran/area.ts";
import { createStage } from "../../src/cran/frames.ts";
import { cran } from "../../src/cran/model.ts";
import { sizeOf } from "../../src/cran/size.ts";
import { Traffic } from "../../src/cran/traffic.ts";
import { planStudy, run } from "../../src/study/run.ts";
import { Engine, withEngine } from "../../src/wasm/engine.ts";
import { assertRefused } from "../support/assert.ts";
import { scenarioWith } from "./dense.ts";

test("the estimate of memory covers what a frame takes, even if its lists have just doubled", () => {
  const wide = { sites: 1000, sideM: 1000 };
  for (const keys of [
    { network: wide, access: { activeDevices: 5000 } },
    { network: wide, access: { activeDevices: 5000, pilotSlots: 1024 }, receiver: { captureDb: 3 } },
    { network: { sites: 100, sideM: 5000 }, access: { activeDevices: 5000 } },
    { access: { activeDevices: 5000 }, receiver: { sumWeakLinks: true } },
    { network: { sectors: 64 }, access: { activeDevices: 5000, pilotSlots: 256 } },
  ]) {
    const scenario = scenarioWith(keys);
    const engine = new Engine();
    new Traffic(createStage(engine, scenario, 0), "scored").step().block.report();
    const ratio =
      sizeOf(scenario, areaOf(scenario.network).sizeM2).bytes / (engine.wasm.mark() - engine.start);
    assert.ok(ratio > 0.95 && ratio < 4, `${ratio} for ${JSON.stringify(keys)}`);
  }
});

test("keys that fit one by one, but not together, are refused before the run", async () => {
  const large = {
    model: "cran",
    network: { sites: 3000, sideM: 1700 },
    schemes: { baseline: { type: "baseline" } },
  };
  await planStudy({ ...large, access: { activeDevices: 1e6 } });
  await planStudy({ ...large, access: { activeDevices: 5e4 }, receiver: { sumWeakLinks: true } });
  await planStudy({ ...large, access: { pilotSlots: 4096 }, receiver: { captureDb: 3 } });
  await assertRefused(
    () =>
      planStudy({ ...large, access: { activeDevices: 1e6, pilotSlots: 4096 }, receiver: { captureDb: 3 } }),
    /^access.activeDevices: .* bytes of memory/,
  );
  await assertRefused(
    () => planStudy({ model: "cran", network: { thresholdDb: -90 }, access: { activeDevices: 3e5 } }),
    /^access.activeDevices: .* links a frame/,
  );
});

test("memory that runs out all the same gives a clear error", async () => {
  const module = () => withEngine(({ wasm }) => wasm.reserve(3e9));
  const scenario = { model: "cran", network: { sites: 9, sideM: 95 }, access: { activeDevices: 9 } };
  await assertRefused(
    () => run({ ...scenario, schemes: { greedy: { type: "custom", module } } }),
    /2 GiB.*Use fewer/,
  );
});

test("the cost of a replication counts a queue that runs away", async () => {
  const at = (pilotSlots) => ({
    model: "cran",
    replications: 1,
    access: { pilotSlots },
    schemes: { baseline: { type: "baseline" } },
  });
  const [jammed, stable] = await Promise.all([10, 100].map((slots) => run(at(slots))));
  const ratio = (of) => of(jammed) / of(stable);
  const active = ratio(({ rows }) => rows[0].metrics.activeDevices.mean);
  const cost = ratio(({ scenario }) => cran.workload(scenario).replicationMs);
  // The queue is shorter while it builds up than in the scored frames.
  assert.ok(cost > active / 3 && cost < active, `${cost} times the cost for ${active} times the devices`);
});

test.run();
