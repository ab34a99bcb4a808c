import { key } from "../../model/keys.ts";
import { edgesType } from "../../radio/layout.ts";
import { schemeSchema, type SchemeType } from "../scheme.ts";

const schema = schemeSchema("fixed", "One layout of your choice", {
  edgesDeg: key(edgesType, "Rising edges; the last beam closes the circle", { unit: "degrees" }),
});

export const fixedScheme: SchemeType<typeof schema> = {
  schema,
  layoutsDeg: ({ scheme }) => [scheme.edgesDeg],
  controller: () => () => 0,
};
