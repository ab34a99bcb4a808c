import { createRandom, purposeOf } from "../../kernels/random.ts";
import { trainDdqn } from "../../learn/ddqn.ts";
import { type Policy, policyOf } from "../../learn/policy.ts";
import type { Environment } from "../../learn/train.ts";
import type { Context } from "../../model/model.ts";
import { withRadio } from "../../radio/kept.ts";
import { Episode } from "../episode.ts";
import type { Use } from "../scheme.ts";
import { radioSettings } from "../setting.ts";
import type { DdqnScheme } from "./keys.ts";
import { backlogScaleOf, observer, trainingSetting } from "./state.ts";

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
    const episode = new Episode(radio.engine, trainingSetting(use), radio);
    const layouts = scheme.layoutsDeg.map((edges) => radio.layout(edges));
    const observe = observer(episode, 1 / scale);
    const environment = (stream: string): Environment => ({
      inputs: episode.sectors,
      actions: layouts.length,
      reset(number) {
        episode.reset(number, purposeOf(stream), seed);
        return observe();
      },
      step(action) {
        const reward = -episode.step(layouts[action]) / scale;
        return { state: observe(), reward, terminated: episode.terminated, truncated: episode.truncated };
      },
    });

    const history: Prepared["history"] = { loss: [], actionValue: [] };
    let cutEpisodes = 0;
    const problem = {
      training: environment("ddqn training"),
      validation: environment("ddqn validation"),
      seed,
    };
    const best = await trainDdqn(problem, scheme, context, (report) => {
      const loss = report.loss === null ? null : rounded(report.loss * scale * scale);
      const actionValue = rounded(report.actionValue * scale);
      if (report.truncated) cutEpisodes++;
      context.observe?.({ episode: report.episode, loss, actionValue });
      // Rows show the first training alone.
      if (index > 0) return;
      history.loss.push(loss);
      history.actionValue.push(actionValue);
    });

    const facts = {
      inputs: episode.sectors,
      actions: scheme.layoutsDeg,
      inputScale: 1 / scale,
      valueScale: scale,
    };
    return { policy: policyOf(best.network, facts), bestEpisode: best.episode, cutEpisodes, history };
  });
}
