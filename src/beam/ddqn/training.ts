import { createRandom } from "../../kernels/random.ts";
import { trainDdqn } from "../../learn/ddqn.ts";
import { type Policy, policyOf } from "../../learn/policy.ts";
import type { Context } from "../../model/model.ts";
import { withRadio } from "../../radio/kept.ts";
import { BeamCells } from "../cells.ts";
import type { Use } from "../scheme.ts";
import { radioSettings } from "../setting.ts";
import type { DdqnScheme } from "./keys.ts";
import { backlogScaleOf, encodingOf, trainingSetting } from "./state.ts";

export interface Prepared {
  policy: Policy;
  /** The episode after which the kept weights were taken. */
  bestEpisode: number;
  /** Training episodes that were truncated. */
  cutEpisodes: number;
  /** By episode, in devices² and devices. */
  history: { loss: (number | null)[]; actionValue: number[] };
}

/** Four digits are plenty for a curve, and keep results small. */
const rounded = (value: number): number => Number(value.toPrecision(4));

/** Trains the scheme's policy number `index`, on episodes that no evaluation meets. */
export function trainPolicy(use: Use<DdqnScheme>, index: number, context: Context): Promise<Prepared> {
  const { scheme, setting } = use;
  const scale = backlogScaleOf(use);
  const seed = createRandom({ seed: setting.seed, replication: index, stream: "ddqn" }).integer(2 ** 31 - 1);

  return withRadio(radioSettings(setting), async (radio) => {
    const { layoutsDeg } = scheme;
    const environment = new BeamCells(radio, trainingSetting(use), { cells: 1, sees: "backlog", layoutsDeg });
    const facts = { inputs: radio.sectors, actions: layoutsDeg, inputScale: 1 / scale, valueScale: scale };
    const task = { environment, encoding: encodingOf(facts), rewardScale: scale, seed };

    const history: Prepared["history"] = { loss: [], actionValue: [] };
    let cutEpisodes = 0;
    const best = await trainDdqn(task, scheme, context, (report) => {
      const loss = report.loss === null ? null : rounded(report.loss * scale * scale);
      const actionValue = rounded(report.actionValue * scale);
      if (report.truncated) cutEpisodes++;
      context.observe?.({ episode: report.episode, loss, actionValue });
      // Rows show the first training alone.
      if (index > 0) return;
      history.loss.push(loss);
      history.actionValue.push(actionValue);
    });

    return { policy: policyOf(best.network, facts), bestEpisode: best.episode, cutEpisodes, history };
  });
}
