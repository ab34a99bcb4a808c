// `control: custom` with `actions`: the user's function in the place of a DDQN's policy.
import { createRandom } from "../../kernels/random.ts";
import { type EpisodeAddress, checkAction } from "../../model/environment.ts";
import type { Block, Context, Outcome } from "../../model/model.ts";
import type { Workspace } from "../cell.ts";
import type { AccessPicker } from "./custom.ts";
import { type ActionKeys, actionsOf } from "./ddqn/actions.ts";
import { LearnerEnvironment } from "./ddqn/environment.ts";
import { playEpisodes } from "./play.ts";
import type { Agent, Station } from "./station.ts";

/** A study reads no rewards. */
const NO_REWARDS = { lossPenaltyS: 0, connectionRewardS: 0 };

export function playPicker(
  workspace: Workspace,
  station: Station,
  keys: ActionKeys,
  pick: AccessPicker,
  block: Block,
  context: Context,
): Promise<Outcome> {
  const path = `schemes.${workspace.label}.control`;
  const actions = actionsOf(keys, station, `${path}.actions`);
  const environment = new LearnerEnvironment(workspace, {
    ...NO_REWARDS,
    cells: 1,
    station,
    actions,
    curves: block.curves,
  });
  function start(address: EpisodeAddress) {
    const random = createRandom({ ...address, stream: "control" });
    let step = 0;
    const agent: Agent = (features, action) => {
      action[0] = checkAction(
        pick(Array.from(features), { step: step++, random }),
        actions.length,
        `${path}.module`,
      );
    };
    const action = new Int32Array(1);
    agent(environment.observations, action);
    return { agent, action };
  }
  return playEpisodes(environment, start, workspace.scenario.seed, block, context);
}
