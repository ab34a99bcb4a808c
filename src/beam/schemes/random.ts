import { layoutsKey, schemeSchema, type SchemeType } from "../scheme.ts";

const schema = schemeSchema("random", "A layout drawn from a list in each slot", { layoutsDeg: layoutsKey });

export const randomScheme: SchemeType<typeof schema> = {
  schema,
  controller(episode, { scheme }) {
    const layouts = scheme.layoutsDeg.map((edgesDeg) => episode.radio.layout(edgesDeg));
    return () => layouts[episode.choose(layouts.length)];
  },
  firstLayouts: (_, { scheme }) => scheme.layoutsDeg,
};
