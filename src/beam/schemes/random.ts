import { layoutsKey, schemeSchema, type SchemeType } from "../scheme.ts";

const schema = schemeSchema("random", "A layout drawn from a list in each slot", { layoutsDeg: layoutsKey });

export const randomScheme: SchemeType<typeof schema> = {
  schema,
  layoutsDeg: ({ scheme }) => scheme.layoutsDeg,
  controller(station, { scheme }) {
    return () => station.choose(scheme.layoutsDeg.length);
  },
};
