import { InputError, quote, suggest } from "../base/errors.ts";
import * as beam from "../beam/model.ts";
import * as cran from "../cran/model.ts";
import type { Model } from "../model/model.ts";
import * as rach from "../rach/model.ts";

export const models = { ...beam, ...cran, ...rach } as Record<string, Model>;

export function modelNamed(name: unknown): Model {
  if (typeof name === "string" && Object.hasOwn(models, name)) return models[name];
  const found = name === undefined ? "is missing." : `is ${quote(name)}.`;
  throw new InputError(
    `${found} ${suggest(typeof name === "string" ? name : "", Object.keys(models))}`,
    "model",
  );
}
