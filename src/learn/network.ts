import * as z from "zod";
import type { Random } from "../kernels/random.ts";

export const MAX_WEIGHTS = 2_000_000;

/** A network as plain data, in the terms of tfjs's layers-model format. */
export interface Network {
  topology: Record<string, unknown>;
  specs: WeightSpec[];
  /** The arrays that `specs` lists, end to end. */
  weights: Float32Array;
}

export interface WeightSpec {
  name: string;
  shape: number[];
  dtype: "float32";
}

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1);

export const countWeights = (specs: readonly WeightSpec[]): number =>
  specs.reduce((count, { shape }) => count + sizeOf(shape), 0);

/** A kernel and a bias for each named layer. `sizes` starts with the inputs. */
export function denseSpecs(sizes: readonly number[], names = layerNames(sizes)): WeightSpec[] {
  return names.flatMap((name, l): WeightSpec[] => [
    { name: `${name}/kernel`, shape: [sizes[l], sizes[l + 1]], dtype: "float32" },
    { name: `${name}/bias`, shape: [sizes[l + 1]], dtype: "float32" },
  ]);
}

function layerNames(sizes: readonly number[]): string[] {
  return sizes.slice(1).map((_, l) => `dense_${l + 1}`);
}

/** Fully connected layers with ReLU between them, Glorot-uniform kernels and zero biases. */
export function createDenseNetwork(sizes: readonly number[], random: Random): Network {
  const layers = layerNames(sizes).map((name, l, { length }) => ({
    class_name: "Dense",
    config: {
      name,
      units: sizes[l + 1],
      activation: l === length - 1 ? "linear" : "relu",
      use_bias: true,
      ...(l === 0 && { batch_input_shape: [null, sizes[0]], dtype: "float32" }),
    },
  }));
  const specs = denseSpecs(sizes);
  const weights = new Float32Array(countWeights(specs));
  let offset = 0;
  for (const { shape } of specs) {
    if (shape.length === 2) {
      const limit = Math.sqrt(6 / (shape[0] + shape[1]));
      weights.set(
        random.uniforms(sizeOf(shape)).map((u) => limit * (2 * u - 1)),
        offset,
      );
    }
    offset += sizeOf(shape);
  }
  return { topology: { class_name: "Sequential", config: { name: "q_network", layers } }, specs, weights };
}

const denseLayer = z.object({
  class_name: z.literal("Dense"),
  config: z.object({
    name: z.string(),
    units: z.int().min(1),
    activation: z.enum(["relu", "linear"]),
    use_bias: z.literal(true),
    batch_input_shape: z.tuple([z.null(), z.int().min(1)]).optional(),
  }),
});
const denseTopology = z.object({
  class_name: z.literal("Sequential"),
  config: z.object({ layers: z.array(denseLayer).min(1) }),
});

/** The sizes of a network that has the form `createDenseNetwork` gives, whoever made it. */
export function denseSizesOf({ topology, specs }: Pick<Network, "topology" | "specs">): number[] | undefined {
  const layers = denseTopology.safeParse(topology).data?.config.layers.map(({ config }) => config);
  const inputs = layers?.[0].batch_input_shape?.[1];
  if (!layers || !inputs) return undefined;
  if (layers.some(({ activation }, l) => (activation === "linear") !== (l === layers.length - 1)))
    return undefined;

  const sizes = [inputs, ...layers.map(({ units }) => units)];
  const list = (all: WeightSpec[]): string => JSON.stringify(all.map(({ name, shape }) => [name, shape]));
  const names = layers.map(({ name }) => name);
  return list(specs) === list(denseSpecs(sizes, names)) ? sizes : undefined;
}
