import type { SchemeType } from "../scheme.ts";
import { ddqnScheme } from "../ddqn/scheme.ts";
import { adaptiveScheme } from "./adaptive.ts";
import { customScheme } from "./custom.ts";
import { fixedScheme } from "./fixed.ts";
import { randomScheme } from "./random.ts";
import { staticScheme } from "./static.ts";

export const schemeTypes: SchemeType[] = [
  staticScheme,
  randomScheme,
  fixedScheme,
  ddqnScheme,
  adaptiveScheme,
  customScheme,
];
