// Arrivals and the queue of devices that are not yet detected, frame after frame.
import { InputError } from "../base/errors.ts";
import { type Random, createRandom, purposeOf } from "../kernels/random.ts";
import type { CaptureCount } from "../links/capture.ts";
import type { Engine } from "../wasm/engine.ts";
import type { Handle } from "../wasm/module.ts";
import { log } from "../wasm/math.ts";
import { pick } from "./area.ts";
import { Block, type BlockStreams } from "./block.ts";
import type { Devices, FoundLinks } from "./channel.ts";
import { predictedDetectionRate } from "./derived.ts";
import { type ScaledScenario, FRAME_DEVICES_LIMIT } from "./scenario.ts";
import { type World, drawByPlace } from "./world.ts";

/** The devices of one frame. Each active one is detected, in outage, or left waiting. */
export interface Counts {
  arrived: number;
  active: number;
  detected: number;
  outage: number;
  waiting: number;
  /** The sum over detected devices of the frames each was active. */
  delayFrames: number;
}

/** What the runs of traffic in one replication share. */
export interface Stage {
  engine: Engine;
  scenario: ScaledScenario;
  replication: number;
  world: World;
  findLinks(devices: Devices): FoundLinks;
  /** What the reports so far show of capture. Classifiers are never told the receiver's own margin. */
  captures: CaptureCount;
}

type Active = Devices & { waited: Int32Array };

/** A queue of this many frames' arrivals has run away, and the cost of each further frame would keep growing. */
export const QUEUE_LIMIT_FRAMES = 200;

function joined<T extends Float64Array | Int32Array>(first: T, second: T): T {
  const both = new (first.constructor as new (length: number) => T)(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** One run of traffic. Runs with different names are independent; a stage holds one at a time. */
export class Traffic {
  private queue: Active = {
    x: new Float64Array(),
    y: new Float64Array(),
    key: new Int32Array(),
    waited: new Int32Array(),
  };
  private readonly random: Random;
  private readonly streams: BlockStreams;
  private readonly frameMark: Handle<"Mark">;

  constructor(
    private readonly stage: Stage,
    name: string,
  ) {
    const {
      engine: { wasm },
      scenario: { seed },
      replication,
    } = stage;
    const stream = (purpose: string): Handle<"Stream"> => {
      const handle = wasm.createStream();
      wasm.seedStream(handle, seed, replication, purposeOf(`${name} ${purpose}`));
      return handle;
    };
    this.random = createRandom({ seed, replication, stream: `${name} arrivals` });
    this.streams = {
      slots: stream("slots"),
      falseCollisions: stream("false collisions"),
      gainNoise: stream("gain noise"),
    };
    this.frameMark = wasm.mark();
  }

  /** Plays one frame. Its block lasts until the next. */
  step(): { block: Block; devices: Devices; counts: Counts } {
    const { engine, scenario, world } = this.stage;
    engine.wasm.rewind(this.frameMark);
    const devices = this.admit();
    const active = devices.x.length;
    const links = this.stage.findLinks(devices);
    const block = new Block(engine, world.network, scenario.receiver, this.streams, links, active);

    const counts = {
      arrived: active - this.queue.x.length,
      active,
      detected: 0,
      outage: 0,
      waiting: 0,
      delayFrames: 0,
    };
    const waiting: number[] = [];
    for (let j = 0; j < active; j++) {
      if (block.detected[j]) {
        counts.detected++;
        counts.delayFrames += devices.waited[j] + 1;
      } else if (block.linkStart[j] === block.linkStart[j + 1]) counts.outage++;
      else waiting.push(j);
    }
    counts.waiting = waiting.length;
    if (scenario.access.activeDevices === undefined) {
      const waited = pick(devices.waited, waiting).map((frames) => frames + 1);
      this.queue = {
        x: pick(devices.x, waiting),
        y: pick(devices.y, waiting),
        key: pick(devices.key, waiting),
        waited,
      };
    }
    return { block, devices, counts };
  }

  /**
   * Plays frames, pausing after each, and returns whether the queue became steady. It looks after 4, 8, 16... frames,
   * and takes the queue as steady once its growth over the later half is within one deviation of Poisson noise.
   */
  *settle(): Generator<undefined, boolean> {
    const { access } = this.stage.scenario;
    if (access.activeDevices !== undefined) return true;
    const bestRate = predictedDetectionRate(access);
    // Even with no collisions, this many frames pass before 99% of a frame's arrivals have left.
    const shortest = Math.max(2, log(0.01) / log(1 - bestRate));
    const runaway = 100 + (4 * access.arrivalRate) / bestRate;
    const lengths = [0];
    for (let frame = 1, look = 4; frame <= access.settlingFrames; frame++) {
      const length = this.step().counts.waiting;
      lengths.push(length);
      yield;
      if (length > runaway) return false;
      if (frame < Math.min(look, access.settlingFrames)) continue;
      const earlier = lengths[frame >> 1];
      if (frame >= shortest && length - earlier <= Math.sqrt(length + earlier)) return true;
      look *= 2;
    }
    return false;
  }

  /** The queue and this frame's arrivals. */
  private admit(): Active {
    const { queue, random } = this;
    const { activeDevices, arrivalRate } = this.stage.scenario.access;
    const count = activeDevices ?? random.poisson(arrivalRate);
    if (queue.x.length > Math.min(FRAME_DEVICES_LIMIT - count, QUEUE_LIMIT_FRAMES * (arrivalRate + 5))) {
      throw new InputError(
        `is ${arrivalRate}, and the queue has grown to ${queue.x.length} devices without settling. ` +
          "Lower it, add pilot slots, score fewer frames, or give access.activeDevices, which has no queue.",
        "access.arrivalRate",
      );
    }
    const { x, y } = drawByPlace(this.stage.world.area, count, random);
    return {
      x: joined(queue.x, x),
      y: joined(queue.y, y),
      key: joined(queue.key, random.integers(count, 2 ** 31 - 1)),
      waited: joined(queue.waited, new Int32Array(count)),
    };
  }
}
