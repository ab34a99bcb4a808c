// tfjs trusts a topology: it waits for ever on an input that no layer gives, and makes a layer's
// weights before it looks at the saved ones. These checks come first.
import * as z from "zod";
import { quote } from "../base/errors.ts";

const input = z.tuple([z.string(), z.number().int().min(0)], z.unknown());
const graphLayers = z.array(
  z.object({
    class_name: z.string(),
    name: z.string(),
    config: z.object({ name: z.string() }),
    /** For each call of the layer, its inputs: a layer's name, and which call of that layer. */
    inbound_nodes: z.array(z.array(input).min(1)),
  }),
);
/** These have an output before they are called. */
const SOURCES = ["InputLayer", "Model", "Functional", "Sequential"];
const MAX_VALUES = 100_000;
const MAX_DEPTH = 50;

function wiringFault(config: unknown): string | undefined {
  const layers = z.object({ layers: graphLayers }).safeParse(config).data?.layers;
  if (!layers) return "the layers of its graph lack names or inputs";
  const outputs = new Map(layers.map((layer) => [layer.name, Number(SOURCES.includes(layer.class_name))]));
  if (outputs.size < layers.length || layers.some((layer) => layer.name !== layer.config.name)) {
    return "the layers of its graph do not each have one name of their own";
  }
  let waiting = layers.flatMap(({ name, inbound_nodes }) =>
    inbound_nodes.map((inputs) => ({ name, inputs })),
  );
  while (waiting.length > 0) {
    const stuck = waiting.filter(({ name, inputs }) => {
      if (inputs.some(([from, call]) => (outputs.get(from) ?? 0) <= call)) return true;
      outputs.set(name, outputs.get(name)! + 1);
      return false;
    });
    if (stuck.length === waiting.length) return `no layer gives the input of layer ${quote(stuck[0].name)}`;
    waiting = stuck;
  }
  return undefined;
}

/** What would make tfjs hang or run out of memory, if anything. No size in the network is above `widest`. */
export function topologyFault(topology: object, widest: number): string | undefined {
  const queue = [{ value: topology as Record<string, unknown>, depth: 0 }];
  for (const { value, depth } of queue) {
    if (depth > MAX_DEPTH || queue.length > MAX_VALUES) return "its topology is too large";
    const size = [value.units, value.batch_input_shape]
      .flat()
      .find((length) => length && !(typeof length === "number" && length <= widest));
    if (size !== undefined) return `a layer has the size ${quote(size)}, but no weights are that wide`;
    const fault =
      (value.class_name === "Model" || value.class_name === "Functional") && wiringFault(value.config);
    if (fault) return fault;
    for (const child of Object.values(value)) {
      if (typeof child === "object" && child) queue.push({ value: child as typeof value, depth: depth + 1 });
    }
  }
  return undefined;
}
