// A policy on disk: tfjs's layers-model format, with our facts under `userDefinedMetadata.rachlab`.
import * as z from "zod";
import { InputError, quote } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { purposeOf } from "../kernels/random.ts";
import type { Source } from "../model/keys.ts";
import { MAX_WEIGHTS } from "./network.ts";
import { type Policy, faultOf, policyFacts, toBase64, weightBytes, weightSpec } from "./policy.ts";

const MODEL_FILE = "model.json";
const WEIGHTS_FILE = "weights.bin";

function checksumOf({ inputs, actions, inputScale, valueScale, weights, sees }: Policy): string {
  const hash = purposeOf(JSON.stringify([inputs, actions, inputScale, valueScale, weights, sees]));
  return hash.toString(16).padStart(8, "0");
}

/** The files of a policy, by name. `tf.loadLayersModel` opens them. */
export function policyFiles(policy: Policy): Record<string, string | Uint8Array> {
  const { topology, specs, weights: _weights, ...facts } = policy;
  const model = {
    format: "layers-model",
    generatedBy: `rachlab ${VERSION}`,
    convertedBy: null,
    userDefinedMetadata: { rachlab: { ...facts, checksum: checksumOf(policy) } },
    modelTopology: topology,
    weightsManifest: [{ paths: [WEIGHTS_FILE], weights: specs }],
  };
  return { [MODEL_FILE]: `${JSON.stringify(model, null, 2)}\n`, [WEIGHTS_FILE]: weightBytes(policy) };
}

const fileName = z
  .string()
  .regex(/^(\.\/)?[^./\\:\p{Cc}][^/\\:\p{Cc}]*$/u, "must name a file beside the model");
const storedSpec = weightSpec.extend({ quantization: z.never("must be left out").optional() });
const NOT_OURS = "must say what the actions are, as in a policy that rachlab saved";
/** Policies of 0.1.0 have no checksum. */
const storedFacts = z.object({ ...policyFacts.shape, checksum: z.string().optional() }, NOT_OURS);
const modelFile = z.object({
  userDefinedMetadata: z.object({ rachlab: storedFacts }, NOT_OURS),
  modelTopology: z.record(z.string(), z.unknown()),
  weightsManifest: z.array(z.object({ paths: z.array(fileName), weights: z.array(storedSpec) })),
});

function parseModel(text: string, name: string): z.output<typeof modelFile> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${name}: is not JSON: ${(error as Error).message.replace(/\p{Cc}/gu, " ")}`);
  }
  const parsed = modelFile.safeParse(json, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [{ path, input, message }] = parsed.error.issues;
  throw new InputError(`${name}: ${path.join(".") || "the model"}: found ${quote(input)}; ${message}`);
}

/** Reads a policy from its folder, or from its JSON file. */
export async function readPolicy(source: Pick<Source, "name" | "child">): Promise<Policy> {
  const named = /[^/\\]*\.json$/.exec(source.name)?.[0];
  const name = named ? source.name : `${source.name}/${MODEL_FILE}`;
  const bytes = await source.child(named ?? MODEL_FILE).catch((error: unknown) => {
    if (named || !(error instanceof InputError)) throw error;
    throw new InputError(
      `${error.message}. After several trainings, name one of their folders, such as training-1.`,
    );
  });
  const text = new TextDecoder().decode(bytes);
  const { userDefinedMetadata, modelTopology, weightsManifest } = parseModel(text, name);

  const shards: Uint8Array[] = [];
  let size = 0;
  for (const path of weightsManifest.flatMap(({ paths }) => paths)) {
    shards.push(await source.child(path));
    size += shards.at(-1)!.length;
    if (size > 4 * MAX_WEIGHTS)
      throw new InputError(`${name}: has more than the limit of ${MAX_WEIGHTS} weights`);
  }
  const { checksum, ...facts } = userDefinedMetadata.rachlab;
  const policy = {
    ...facts,
    topology: modelTopology,
    specs: weightsManifest.flatMap(({ weights }) => weights),
    weights: toBase64(new Uint8Array(await new Blob(shards as BlobPart[]).arrayBuffer())),
  };
  const fault = faultOf(policy);
  if (fault) throw new InputError(`${name}: ${fault}`);
  if (checksum === undefined || checksum === checksumOf(policy)) return policy;
  throw new InputError(
    `${name}: the policy is damaged: it does not match its checksum. If you edited it on purpose, delete "checksum" from this file`,
  );
}

/** The value of the `policy` key from a policy's files by name, as `run` hands them to `onPolicy`. */
export function policyFromFiles(files: Record<string, string | Uint8Array>): Promise<Policy> {
  async function child(name: string): Promise<Uint8Array> {
    if (!Object.hasOwn(files, name)) throw new InputError(`policy: has no file ${quote(name)}`);
    const file = files[name];
    return typeof file === "string" ? new TextEncoder().encode(file) : file;
  }
  return readPolicy({ name: "policy", child });
}
