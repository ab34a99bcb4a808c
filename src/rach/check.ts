// What no single key can say: whether the keys of a scenario make sense together.
import { InputError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { checkLink } from "../radio/keys.ts";
import { checkLearner, learnerOf } from "./control/ddqn/scheme.ts";
import { checkControl, controlOf } from "./control/index.ts";
import { checkGroups, groupsOf } from "./groups.ts";
import { REPLACED_BY, changedKeys, usesLossKeys, usesProcedureKey } from "./key-facts.ts";
import { STANDARD_NAMES } from "./network/parameters.ts";
import { type Plan, planOf, plansOf } from "./plan.ts";
import { LOSS_KEYS, type RachScenario } from "./scenario.ts";
import { sectorsOf } from "./settings.ts";

/** Refuses a `rach` key that none of these cells would obey. */
function checkProcedureKeys(names: string[], plans: Plan[], path: string): void {
  const name = names.find((each) => !plans.some((plan) => usesProcedureKey(plan, each)));
  if (name === undefined) return;
  const [{ standard }] = plans;
  const own = REPLACED_BY[name]?.[Number(standard === "nbiot")];
  throw new InputError(
    `has no effect in an ${STANDARD_NAMES[standard]} cell; ${own ? `set network.${own}` : "leave it out"}`,
    `${path}.${name}`,
  );
}

function checkPlaces(scenario: RachScenario, plans: Plan[]): void {
  checkLink(scenario.cell);
  const lossKey = changedKeys(scenario, "cell").find((name) =>
    (LOSS_KEYS as readonly string[]).includes(name),
  );
  if (lossKey && plans.every((plan) => plan.network && !usesLossKeys(scenario, plan))) {
    throw new InputError(
      'has no effect, since the coupling losses come from a list; set coverage to "cell"',
      `cell.${lossKey}`,
    );
  }
  const groups = groupsOf(scenario);
  const sectors = sectorsOf(groups);
  const other = groups.find(
    ({ traffic: { sectorShares } }) => sectorShares.length !== sectors && new Set(sectorShares).size > 1,
  );
  if (other)
    throw new InputError(
      `must have ${sectors} entries, as in the other groups`,
      `${other.path}traffic.sectorShares`,
    );
}

function checkScheme(scenario: RachScenario, label: string): void {
  const plan = planOf(scenario, label);
  const { barring, pools } = plan;
  const path = `schemes.${label}`;
  const groups = groupsOf(scenario);
  checkProcedureKeys(Object.keys(scenario.schemes[label].rach ?? {}), [plan], `${path}.rach`);
  const control = controlOf(scenario.schemes[label]);
  if (control) checkControl(control, plan, path);
  const learner = learnerOf(scenario, label);
  if (learner) checkLearner(learner);
  if (barring.type !== "custom") return;
  const periodMs = 1000 * Math.max(...groups.map(({ periodS }) => periodS));
  const occasions = Math.ceil((periodMs * pools[0].occasionsPerPeriod) / pools[0].periodMs);
  if (occasions <= LIMITS.ruleCalls) return;
  const message = `would be called at ${occasions} occasions in each replication, but at most ${LIMITS.ruleCalls} are allowed`;
  throw new InputError(message, `${path}.barring.module`);
}

export function checkScenario(scenario: RachScenario): void {
  checkGroups(scenario);
  const plans = plansOf(scenario);
  if (plans.some(({ network }) => network)) checkProcedureKeys(changedKeys(scenario, "rach"), plans, "rach");
  checkPlaces(scenario, plans);
  for (const label in scenario.schemes) checkScheme(scenario, label);
}
