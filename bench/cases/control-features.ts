import { run } from "../../src/study/run.ts";
import type { FeatureCase } from "../case.ts";

const FEEDBACK = { control: { type: "feedback" } };
const patient = { rach: { maxTransmissions: 200 } };
const lte = { network: { standard: "lte" } };
const nbiot = { network: { standard: "nbiot" } };

async function transmissions(scenario: object, devices: number, scheme: object): Promise<number> {
  const replications = Math.ceil(600_000 / devices);
  const { rows } = await run({ model: "rach", replications, cutoffS: 600, ...scenario, schemes: { scheme } });
  return replications * devices * rows[0].metrics.transmissionsPerDevice.mean!;
}

/** A transmission under feedback may cost 1.5 times what it does for the same devices with no control. */
function againstFixed(
  name: string,
  cell: object,
  traffic: { devices: number } & Record<string, unknown>,
  tuned?: object,
): FeatureCase {
  const under = (scheme: object): Promise<number> =>
    transmissions({ ...cell, traffic }, traffic.devices, scheme);
  const rivals = Object.entries({ plain: {}, ...(tuned && { tuned }) }).map(([label, scheme]) => ({
    name: label,
    target: 1 / 1.5,
    async seconds(): Promise<number> {
      const start = performance.now();
      const count = await under(scheme);
      return (performance.now() - start) / 1000 / count;
    },
  }));
  return {
    name: `rach feedback, ${name}`,
    unit: "transmission",
    setUp: async () => () => under(FEEDBACK),
    rivals,
  };
}

const barred = (factor: number): object => ({ rach: { backoffMs: 960 }, barring: { type: "fixed", factor } });
const rotating = { rach: { backoffMs: 4096 }, barring: { type: "rotating", rotateMs: 5120 } };
const aDay = { devices: 2000, shape: "uniform", periodS: 86_400 };

export const features: FeatureCase[] = [
  againstFixed("5,000 devices", patient, { devices: 5000 }),
  againstFixed("30,000 devices", patient, { devices: 30_000 }, barred(0.8)),
  againstFixed("LTE, 40,000 devices", lte, { devices: 40_000 }, barred(0.5)),
  againstFixed("LTE, 2,000 devices over a day", lte, aDay),
  againstFixed("NB-IoT, 250 devices", nbiot, { devices: 250, shape: "uniform" }),
  againstFixed("NB-IoT, 1,000 devices", nbiot, { devices: 1000, shape: "uniform" }, rotating),
  againstFixed("NB-IoT, 2,000 devices over a day", nbiot, aDay),
];
