import type { Environment, EpisodeAddress } from "../../model/environment.ts";
import type { Block, Context, Outcome } from "../../model/model.ts";
import type { Agent } from "./station.ts";

const STEPS_PER_TICK = 5000;

/** Plays a block of replications in one cell. After each reset, `start` gives the episode's agent and its first action. */
export async function playEpisodes(
  environment: Environment,
  start: (address: EpisodeAddress) => { agent: Agent; action: Int32Array },
  seed: number,
  { first, count }: Block,
  context: Context,
): Promise<Outcome> {
  const { observations, terminated, truncated } = environment;

  /** Says whether there is more. */
  function playAWhile(agent: Agent, action: Int32Array): boolean {
    for (let step = 0; step < STEPS_PER_TICK; step++) {
      environment.step(action);
      if (terminated[0] || truncated[0]) return false;
      agent(observations, action);
    }
    return true;
  }

  for (let replication = first; replication < first + count; replication++) {
    environment.reset(0, { seed, replication });
    const { agent, action } = start({ seed, replication });
    while (playAWhile(agent, action)) await context.tick((replication - first) / count);
    environment.score(0);
  }
  await context.tick(1);
  return environment.outcome();
}
