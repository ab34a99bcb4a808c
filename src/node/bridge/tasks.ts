// What a learner can do in each model: practise in its cells, and then be scored as a custom scheme.
import * as z from "zod";
import { InputError, quote } from "../../base/errors.ts";
import { openBeamCells } from "../../beam/environment.ts";
import type { BeamController } from "../../beam/schemes/custom.ts";
import { checkAction } from "../../model/environment.ts";
import { parseKeys, parsePoint } from "../../model/parse.ts";
import { type Tree, isTree } from "../../model/tree.ts";
import { radioSettings } from "../../rach/cell.ts";
import type { AccessPicker } from "../../rach/control/custom.ts";
import { actionKeys, actionsOf } from "../../rach/control/ddqn/actions.ts";
import { LearnerEnvironment } from "../../rach/control/ddqn/environment.ts";
import { rewardKeys } from "../../rach/control/ddqn/keys.ts";
import { stationKeys } from "../../rach/control/keys.ts";
import { stationOf } from "../../rach/control/station.ts";
import { rach } from "../../rach/model.ts";
import { planOf } from "../../rach/plan.ts";
import { Radio } from "../../radio/radio.ts";
import { withChange } from "../../study/scenario/edit.ts";
import { Engine } from "../../wasm/engine.ts";
import { loadScenario } from "../scenario.ts";
import type { Opened } from "./cells.ts";

export type Choose = (observation: ArrayLike<number>, step: number) => number;

interface Task {
  /** The keys that an environment takes besides those of a scenario. */
  ownKeys: string[];
  open(scenario: Tree, own: Tree, cells: number): Opened;
  /** The scheme that plays `choose` as the environment would, and its module. */
  scheme(scenario: Tree, own: Tree, choose: Choose): [scheme: Tree, module: object];
}

const LARGEST_F32 = 2 ** 128 - 2 ** 104;

function openBeam(
  { model: _model, replications: _count, schemes: _schemes, ...setting }: Tree,
  own: Tree,
  count: number,
) {
  return openBeamCells({ ...setting, ...own }, count);
}

const beam: Task = {
  ownKeys: ["layoutsDeg", "sees"],
  open(scenario, own, count) {
    const { options, cells } = openBeam(scenario, own, count);
    const { episodes } = cells;
    return {
      environment: cells,
      highest: LARGEST_F32,
      actions: options.layoutsDeg,
      reals: { meanDelaySlots: (cell) => episodes[cell].meanDelaySlots },
      counts: {
        slot: (cell) => episodes[cell].slot,
        arrived: (cell) => episodes[cell].arrived,
        served: (cell) => episodes[cell].arrived - episodes[cell].waiting,
      },
    };
  },
  scheme(scenario, own, choose) {
    const { layoutsDeg } = openBeam(scenario, own, 0).options;
    const { layoutsDeg: _, ...rest } = own;
    const module: BeamController = (backlog, { slot }) =>
      layoutsDeg[checkAction(choose(backlog, slot), layoutsDeg.length)];
    return [{ type: "custom", module, ...rest }, module];
  },
};

const controlKeys = z.object({ ...stationKeys, ...actionKeys, ...rewardKeys });
const schemeKeys = ["beams", "lateCollisions"];
const LABEL = "learner";

function split(tree: Tree, names: string[]): [named: Tree, rest: Tree] {
  const part = (named: boolean): Tree =>
    Object.fromEntries(Object.entries(tree).filter(([name]) => names.includes(name) === named));
  return [part(true), part(false)];
}

function accessScheme(own: Tree, module: AccessPicker): Tree {
  const [scheme, rest] = split(own, schemeKeys);
  const [station] = split(rest, Object.keys(stationKeys));
  const [actions] = split(rest, Object.keys(actionKeys));
  return { ...scheme, control: { type: "custom", module, ...station, actions } };
}

const access: Task = {
  ownKeys: [...Object.keys(controlKeys.shape), ...schemeKeys],
  open(given, own, cells) {
    const keys = parseKeys(controlKeys, own);
    const scenario = parsePoint(rach, { ...given, schemes: { [LABEL]: accessScheme(own, () => 0) } });
    const station = stationOf(planOf(scenario, LABEL), keys);
    const actions = actionsOf(keys, station, `schemes.${LABEL}.control`);
    const [engine, settings] = [new Engine(), radioSettings(scenario, LABEL)];
    const site = { scenario, label: LABEL, engine, radio: settings && new Radio(engine, settings) };
    return {
      environment: new LearnerEnvironment(site, { ...keys, cells, station, actions }),
      highest: 1,
      actions: actions.map(([backoffMs, barringFactor, rotateMs]) => ({
        backoffMs,
        barringFactor,
        rotateMs,
      })),
    };
  },
  scheme(_scenario, own, choose) {
    const module: AccessPicker = (features, { step }) => choose(features, step);
    return [accessScheme(own, module), module];
  },
};

const TASKS: Record<string, Task> = { beam, rach: access };

/** An environment as the client names it. `keys` change `scenario`, which may be a preset or a file. */
export interface Named {
  model: string;
  scenario?: string | Tree;
  keys: Tree;
}

/** A group keeps the keys that are not changed, but schemes are replaced whole. */
function changed(scenario: Tree, changes: Tree, present: Tree = scenario, prefix = ""): Tree {
  return Object.entries(changes).reduce((result, [name, value]) => {
    const [path, before] = [prefix + name, present[name]];
    return isTree(value) && isTree(before) && path !== "schemes"
      ? changed(result, value, before, `${path}.`)
      : withChange(result, path, value);
  }, scenario);
}

export async function taskOf({
  model,
  scenario: source = {},
  keys,
}: Named): Promise<{ task: Task; scenario: Tree; own: Tree }> {
  const task = TASKS[model];
  const [own, changes] = split(keys, task.ownKeys);
  const base = await loadScenario(isTree(source) ? { model, ...source } : source);
  const scenario = await loadScenario(changed(base, changes));
  if (scenario.model !== model)
    throw new InputError(`is ${quote(scenario.model)}, but this environment is of ${quote(model)}`, "model");
  return { task, scenario, own };
}

/** A fault in the learner's own scheme is named by the key that the client gave. */
export function openCells(
  { task, scenario, own }: Awaited<ReturnType<typeof taskOf>>,
  cells: number,
): Opened {
  const { sweep, cases, ...point } = scenario;
  if (cases || Object.keys(sweep ?? {}).length > 0)
    throw new InputError(
      "gives several points, but an environment has one; set it to None",
      cases ? "cases" : "sweep",
    );
  try {
    return task.open(point, own, cells);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.message.replace(new RegExp(`^schemes\\.${LABEL}\\.(control\\.(actions\\.)?)?`), ""),
    );
  }
}
