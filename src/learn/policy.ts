// A trained policy as JSON, the form in which scenarios and workers hold it.
import * as z from "zod";
import { MAX_WEIGHTS, type Network, countWeights, denseSizesOf } from "./network.ts";
import { topologyFault } from "./topology.ts";

const POLICY_FORMAT = 1;

export const weightSpec = z.object({
  name: z.string(),
  shape: z.array(z.number().int().min(1).max(MAX_WEIGHTS)).max(6),
  dtype: z.literal("float32"),
});

/** What a network does not say of itself. */
export const policyFacts = z.object({
  format: z.literal(POLICY_FORMAT, `must be ${POLICY_FORMAT}, the policy format of this version`),
  /** Left out for the beam model. */
  model: z.literal("rach").optional(),
  /** The length of a state. */
  inputs: z.number().int().min(1),
  /** What a beam policy was trained on. Those of 0.1.0 do not say, and saw the backlog. */
  sees: z.enum(["backlog", "receiver"]).optional(),
  /** What each output stands for. */
  actions: z.array(z.array(z.number())).min(1),
  /** A state is multiplied by this on its way in. */
  inputScale: z.number().positive(),
  /** An output is multiplied by this to give Q in the units of the reward. */
  valueScale: z.number().positive(),
});

export const policySchema = policyFacts.extend({
  topology: z.record(z.string(), z.unknown()),
  specs: z.array(weightSpec),
  /** Little-endian float32, in base64. */
  weights: z.string(),
});

export type Policy = z.output<typeof policySchema>;

export type PolicyFacts = Omit<z.output<typeof policyFacts>, "format">;

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function weightBytes({ weights }: Policy): Uint8Array<ArrayBuffer> {
  const text = atob(weights);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function policyOf(network: Network, facts: PolicyFacts): Policy {
  return {
    format: POLICY_FORMAT,
    ...facts,
    ...network,
    weights: toBase64(new Uint8Array(network.weights.buffer)),
  };
}

export function networkOf(policy: Policy): Network {
  return {
    topology: policy.topology,
    specs: policy.specs,
    weights: new Float32Array(weightBytes(policy).buffer),
  };
}

/** What is wrong with a policy that passes its schema, if anything. */
export function faultOf(policy: Policy): string | undefined {
  const count = countWeights(policy.specs);
  if (count > MAX_WEIGHTS) return `it has ${count} weights, but the limit is ${MAX_WEIGHTS}`;
  if (!z.base64().safeParse(policy.weights).success) return "its weights are not base64";
  const { length, buffer } = weightBytes(policy);
  if (length !== 4 * count) return `its weights take ${length} bytes, but their shapes need ${4 * count}`;
  const bad = new Float32Array(buffer).findIndex((weight) => !Number.isFinite(weight));
  if (bad >= 0) return `weight ${bad} is ${new Float32Array(buffer)[bad]}, but must be finite`;

  const sizes = denseSizesOf(policy);
  if (sizes && (sizes[0] !== policy.inputs || sizes.at(-1) !== policy.actions.length)) {
    return `its network maps ${sizes[0]} inputs to ${sizes.at(-1)} values, but it lists ${policy.inputs} inputs and ${policy.actions.length} actions`;
  }
  const widest = policy.specs.reduce((most, { shape }) => Math.max(most, ...shape), policy.inputs);
  return topologyFault(policy.topology, widest);
}
