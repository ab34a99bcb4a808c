import { InputError } from "../base/errors.ts";
import { createRandom } from "../kernels/random.ts";
import { createContext } from "../model/context.ts";
import type { Context } from "../model/model.ts";
import { Engine } from "../wasm/engine.ts";
import { type ClassifyOptions, checkOptions } from "./classify-options.ts";
import { thresholdAt } from "./decide.ts";
import type { Classifier, Network } from "./frame.ts";
import { type Accuracy, type Judged, judge } from "./judge.ts";
import { type Memory, checkMemory, decodeMemory, encodeMemory, hashSites } from "./files/memory-file.ts";
import type { Workshop } from "./classifiers/method.ts";
import { type MethodOptions, methods } from "./classifiers/methods.ts";
import { type NamedFrame, readFrames } from "./files/report-frames.ts";
import { type Survey, emptySurvey } from "./survey.ts";
import { type TruthReader, openTruth } from "./files/true-links.ts";
import { labelLinks } from "./truth.ts";

export interface ClassifiedFrame extends NamedFrame {
  /** One for each of `frame.unknown`; higher is more likely strong. */
  scores: Float32Array;
  /** One for each of `frame.unknown`: 1 if it is called strong, else 0. */
  strong: Uint8Array;
}

export interface ClassifySummary {
  method: string;
  frames: number;
  /** Totals over the frames. */
  devices: number;
  links: { measured: number; inferred: number; inferredStrong: number };
  /** The settings of the last frame, given or taken from the reports, and what the method estimated from it. */
  used: { slots: number; sectors: number; accessProbability: number; farM: number } & Record<string, number>;
  /** With `truth`. */
  accuracy?: Accuracy;
  /** What the reader must know to trust the result, in whole sentences. */
  notes: string[];
}

const DEFAULT_FALSE_ALARM = 0.001;
/** Above this, the evidence of collisions is too weak for log-odds to be taken at their word. */
const DOUBTFUL_STRAY_RATE = 0.1;

/** Iterate it, once, to read and classify the frames. Then ask for the summary or the memory. */
export class Classification implements AsyncIterable<ClassifiedFrame> {
  private readonly scheme: MethodOptions;
  private readonly memory: Memory | undefined;
  private readonly context: Context;
  private readonly survey: Survey;
  private readonly frames: AsyncGenerator<ClassifiedFrame>;
  private readonly judged: Judged[] = [];
  private readonly totals = { frames: 0, devices: 0, links: { measured: 0, inferred: 0, inferredStrong: 0 } };
  private latest: { classifier: Classifier; network: Network } | undefined;

  constructor(private readonly options: ClassifyOptions) {
    this.scheme = checkOptions(options);
    this.context = createContext({ signal: options.signal, loadModule: options.loadModule });
    this.memory = options.memory && decodeMemory(options.memory.bytes, options.memory.name);
    if (this.memory)
      checkMemory(this.memory, this.identity(options.sectors ?? this.memory.sectors), options.memory!.name);
    this.survey = this.memory?.survey ?? emptySurvey();
    this.frames = this.classifyAll();
  }

  [Symbol.asyncIterator](): AsyncGenerator<ClassifiedFrame> {
    return this.frames;
  }

  /** Covers the frames so far. */
  summary(): ClassifySummary {
    const { classifier, network } = this.started();
    const { farM, falseAlarm, truth } = this.options;
    const { type } = this.scheme;
    const estimates = classifier.estimates?.() ?? {};
    const notes: string[] = [];
    if (farM !== undefined && farM < this.survey.widestM) {
      notes.push(
        `A device was heard at sites ${Math.ceil(this.survey.widestM)} m apart, so a far distance of ${farM} m loses strong links. Leave it out for a safe one.`,
      );
    }
    if (falseAlarm !== undefined && !methods[type].calibrated) {
      notes.push(
        `${type} cannot aim at a false-alarm rate: it sets only the miss rate shown, not the decisions.`,
      );
    }
    if (estimates.strayRate > DOUBTFUL_STRAY_RATE) {
      notes.push(
        "Many collisions have no two strong senders behind them, so scores are rougher than log-odds, and a false-alarm rate may be missed.",
      );
    }
    const { slots, sectorsPerSite: sectors, accessProbability } = network;
    return {
      method: type,
      ...structuredClone(this.totals),
      used: { slots, sectors, accessProbability: accessProbability!, farM: network.farM, ...estimates },
      ...(truth && { accuracy: judge(this.judged, falseAlarm ?? DEFAULT_FALSE_ALARM) }),
      notes,
    };
  }

  /** All that was learned so far. Given back as `memory`, it continues exactly where this left off. */
  saveMemory(): Uint8Array {
    const { classifier, network } = this.started();
    const arrays = classifier.save?.() ?? {};
    return encodeMemory({ ...this.identity(network.sectorsPerSite), survey: this.survey, arrays });
  }

  private started(): { classifier: Classifier; network: Network } {
    if (!this.latest) throw new Error("No frame has been classified yet: iterate the classification first.");
    return this.latest;
  }

  private identity(sectors: number): Omit<Memory, "survey" | "arrays"> {
    const { sites, thresholdDb } = this.options;
    return {
      method: this.scheme.type,
      sites: sites.length,
      siteHash: hashSites(sites),
      sectors,
      thresholdDb,
    };
  }

  private async createClassifier(network: Network): Promise<Classifier> {
    const { seed = 1, memory } = this.options;
    const workshop: Workshop = {
      ...this.context,
      engine: new Engine(),
      random: createRandom({ seed, stream: "classifier" }),
    };
    const classifier = await methods[this.scheme.type].create(this.scheme, network, workshop);
    try {
      if (this.memory) classifier.restore?.(this.memory.arrays);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${memory!.name}: ${error.message}`) : error;
    }
    return classifier;
  }

  private async *classifyAll(): AsyncGenerator<ClassifiedFrame> {
    const { options, scheme, totals } = this;
    const { falseAlarm, thresholdDb } = options;
    const method = methods[scheme.type];
    const sites = new Map(options.sites.map(({ id }, site) => [id, site]));
    let truth: TruthReader | undefined;
    try {
      for await (const named of readFrames(
        options,
        sites,
        this.survey,
        options.sectors ?? this.memory?.sectors,
      )) {
        await this.context.tick(0);
        const { frame } = named;
        const { network } = frame;
        const sectors = network.sectorsPerSite;
        method.frameMs(scheme, { sectors: sites.size * sectors, devices: frame.reports.devices });
        const classifier = this.latest?.classifier ?? (await this.createClassifier(network));
        this.latest = { classifier, network };

        const scores = await classifier.classify(frame);
        const aimed = falseAlarm !== undefined && method.calibrated;
        const threshold = aimed
          ? thresholdAt(falseAlarm, scores, frame)
          : method.threshold(scheme, network, frame);
        const strong = new Uint8Array(scores.length);
        for (let k = 0; k < scores.length; k++)
          totals.links.inferredStrong += strong[k] = Number(scores[k] >= threshold);
        totals.frames++;
        totals.devices += frame.reports.devices;
        totals.links.measured += frame.measured.sector.length;
        totals.links.inferred += scores.length;

        if (options.truth) {
          truth ??= openTruth(options.truth, { sites, sectors, thresholdDb });
          const labels = labelLinks(frame, await truth.linksOf(named.number, named.deviceIds));
          this.judged.push({ labels, scores, strong });
        }
        yield { ...named, scores, strong };
      }
    } finally {
      await truth?.close();
    }
  }
}

/**
 * Classifies the links in a file of sector reports, a frame at a time.
 *
 * ```ts
 * const job = classifyLinks({ reports: { name: "reports.csv", text }, sites: readSites(siteText), thresholdDb: -18 });
 * for await (const { frame, scores, strong } of job) use(frame.unknown, scores, strong);
 * console.log(job.summary());
 * ```
 */
export function classifyLinks(options: ClassifyOptions): Classification {
  return new Classification(options);
}
