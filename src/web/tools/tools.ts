// The file tools. Their options are those that the commands declare.
import * as z from "zod";
import { tableOptions } from "../../completion/options.ts";
import { classifyKeys } from "../../links/classify-options.ts";
import { methods } from "../../links/classifiers/methods.ts";
import { key } from "../../model/keys.ts";
import type { Child } from "../dom.ts";
import { type Tool, createTool } from "./card.ts";
import type { ToolInputs } from "./inputs.ts";
import { type Option, optionsOf } from "./options.ts";

/** By method, its own keys. The page runs no modules. */
const methodKeys: Record<string, Option[]> = Object.fromEntries(
  Object.entries(methods).flatMap(([name, { options }]) => {
    const { type: _type, ...shape } = options.shape as Record<string, z.ZodType>;
    return "module" in shape ? [] : [[name, optionsOf(shape, `${name}.`)]];
  }),
);
const USUAL_METHOD = "belief";
const classifyOptions = optionsOf({
  ...classifyKeys.shape,
  method: key(z.enum(Object.keys(methodKeys)).default(USUAL_METHOD), "The classifier, whose own keys follow"),
});

const classify: Tool = {
  name: "classify",
  verb: "Classify",
  zones: {
    sites: { title: "Sites", help: "CSV or GeoJSON: site, then x_m and y_m, or latitude and longitude" },
    reports: { title: "Reports", help: "frame, slot, site, sector, outcome, device, gain_db" },
    truth: { title: "True links", help: "frame, device, site, sector", optional: true },
    memory: { title: "Memory to resume", help: "What was learned from earlier reports", optional: true },
  },
  options: ({ method }) => [...classifyOptions, ...methodKeys[method || USUAL_METHOD]],
  work(lane, { files, values }, onNews) {
    const type = (values.method as string | undefined) ?? USUAL_METHOD;
    const pick = (options: Option[]): object =>
      Object.fromEntries(
        options.filter(({ path }) => path in values).map(({ name, path }) => [name, values[path]]),
      );
    const settings = { ...pick(classifyOptions), method: { ...pick(methodKeys[type]), type } };
    return lane.ask("classifyFiles", { files, settings } as never, { onNews });
  },
};

const completeOptions = optionsOf(tableOptions.shape);

const complete: Tool = {
  name: "complete",
  verb: "Fill",
  zones: {
    table: {
      title: "Power table",
      help: "In dB: a column for each receiver, or a log with a row for each reception",
    },
  },
  options: () => completeOptions,
  work: (lane, { files, values }, onNews) =>
    lane.ask("completeFile", { table: files.table, settings: values }, { onNews }),
};

const tools = { classify, complete };
export type ToolName = keyof typeof tools;

export const toolNamed = (name: ToolName, inputs: ToolInputs): Child[] => createTool(tools[name], inputs);
