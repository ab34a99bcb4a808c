import { key } from "../../model/keys.ts";
import { edgesType } from "../../radio/layout.ts";
import { schemeSchema, type SchemeType } from "../scheme.ts";

const schema = schemeSchema("fixed", "One layout of your choice", {
  edgesDeg: key(edgesType, "Rising edges; the last beam closes the circle", { unit: "degrees" }),
});

export const fixedScheme: SchemeType<typeof schema> = {
  schema,
  controller({ radio }, { scheme }) {
    const layout = radio.layout(scheme.edgesDeg);
    return () => layout;
  },
  firstLayouts: (_, { scheme }) => [scheme.edgesDeg],
};
