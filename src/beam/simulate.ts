import type { Context, Outcome } from "../model/model.ts";
import type { Radio } from "../radio/radio.ts";
import { BeamCells } from "./cells.ts";
import type { TypedUse } from "./scenario.ts";
import type { Controller } from "./scheme.ts";
import { Station } from "./station.ts";

/** Work between ticks, in attempts: some tens of milliseconds. A slot costs a few more than its senders. */
const ATTEMPTS_PER_TICK = 4e6;
const SLOT_ATTEMPTS = 50;

/** One cell, with the layouts and the observation that a scheme asks for. */
export function cellOf(radio: Radio, use: TypedUse): BeamCells {
  const { type, setting } = use;
  return new BeamCells(radio, setting, {
    cells: 1,
    sees: type.sees?.(use),
    layoutsDeg: type.layoutsDeg?.(use),
  });
}

export async function controllerOf(
  cell: BeamCells,
  { type, label, scheme }: TypedUse,
  context: Context,
  prepared?: unknown,
): Promise<Controller> {
  return type.controller(new Station(cell), { label, scheme, prepared, context });
}

/** Plays replications `first` to `first + count - 1` in one cell, under its controller. */
export async function playEpisodes(
  cell: BeamCells,
  controller: Controller,
  { first, count }: { first: number; count: number },
  tick: (share: number) => Promise<void>,
): Promise<Outcome> {
  const { seed } = cell.setting;
  const [episode] = cell.episodes;
  const action = new Int32Array(1);
  let played = 0;

  function playAWhile(): void {
    for (let work = 0; work < ATTEMPTS_PER_TICK;) {
      work += episode.waiting + SLOT_ATTEMPTS;
      action[0] = controller();
      cell.step(action);
      if (!episode.done) continue;
      cell.score(0);
      if (++played === count) return;
      cell.reset(0, { seed, replication: first + played });
    }
  }

  cell.reset(0, { seed, replication: first });
  while (played < count) {
    playAWhile();
    await tick(played / count);
  }
  return cell.outcome();
}
