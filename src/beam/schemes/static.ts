import { equalEdges } from "../../radio/layout.ts";
import { schemeSchema, type SchemeType } from "../scheme.ts";

const schema = schemeSchema("static", "Equal beams, beam 0 centred on 0 degrees", {});

export const staticScheme: SchemeType<typeof schema> = {
  schema,
  layoutsDeg: ({ setting }) => [equalEdges(setting.cell.beams)],
  controller: () => () => 0,
};
