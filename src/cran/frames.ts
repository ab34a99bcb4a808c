import { emptyCaptureCount } from "../links/capture.ts";
import type { Frame, Links } from "../links/frame.ts";
import { deriveFrame } from "../links/known.ts";
import { Engine } from "../wasm/engine.ts";
import { type Points, pick } from "./area.ts";
import { createChannel } from "./channel.ts";
import { relevantFloorDb } from "./derived.ts";
import { scaled } from "./scale.ts";
import type { CranScenario } from "./scenario.ts";
import { type Counts, type Stage, Traffic } from "./traffic.ts";
import { type World, createWorld } from "./world.ts";

/** A frame as classifiers see it, with the truth beside it. Devices have the same numbers throughout. */
export interface SimulatedFrame {
  frame: Frame;
  /** The links of the detected devices that are truly strong. */
  strong: Links;
  /** Where the detected devices are. */
  positions: Points;
  counts: Counts;
  /** Whether the queue had become steady before this run of frames. */
  steady: boolean;
  /** Warm-up frames are for learning only. */
  warmup: boolean;
}

export type FrameKind = "window" | "warmup" | "scored";

export function createStage(engine: Engine, given: CranScenario, replication: number): Stage {
  const scenario = scaled(given);
  const world = createWorld(scenario, replication);
  const findLinks = createChannel(engine, scenario, world, relevantFloorDb(scenario));
  return { engine, scenario, replication, world, findLinks, captures: emptyCaptureCount() };
}

/**
 * Frames from a steady queue. Each kind comes from a run of traffic of its own, so the scored frames are the same
 * however many go before them. "window" frames fill the windows that the warm-up leaves short.
 * While the queue settles it yields undefined, which gives a run the chance to be cancelled.
 */
export function* stepFrames(
  stage: Stage,
  kind: FrameKind,
  count: number,
): Generator<SimulatedFrame | undefined> {
  if (count <= 0) return;
  const before = stage.engine.wasm.mark();
  const traffic = new Traffic(stage, kind);
  // How many window frames there are depends on the schemes, so the scored frames must learn nothing from them.
  const seen = kind === "window" ? emptyCaptureCount() : stage.captures;
  const steady = yield* traffic.settle();
  for (let played = 0; played < count; played++) {
    const { block, devices, counts } = traffic.step();
    const { reports, strong, active } = block.report();
    const frame = deriveFrame(stage.world.network, reports, { seen });
    const positions = { x: pick(devices.x, active), y: pick(devices.y, active) };
    yield { frame, strong, positions, counts, steady, warmup: kind !== "scored" };
  }
  stage.engine.wasm.rewind(before);
}

/** As `stepFrames`, without the pauses. */
export function* playFrames(stage: Stage, kind: FrameKind, count: number): Generator<SimulatedFrame> {
  for (const played of stepFrames(stage, kind, count)) if (played) yield played;
}

/**
 * One replication of a scenario as `run` meets it: its sites, scatterers and blockers, then its warm-up frames and
 * scored frames in order, each made as it is asked for. The scenario must be complete, as that of a result is.
 */
export function simulateFrames(
  scenario: CranScenario,
  replication = 0,
): { world: World; frames: Generator<SimulatedFrame> } {
  // A copy, since `scaled` remembers each object, and the caller may have changed this one.
  const stage = createStage(new Engine(), { ...scenario }, replication);
  function* frames(): Generator<SimulatedFrame> {
    yield* playFrames(stage, "warmup", scenario.warmupFrames);
    yield* playFrames(stage, "scored", scenario.frames);
  }
  return { world: stage.world, frames: frames() };
}
