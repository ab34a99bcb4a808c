import { InputError, quote, suggest } from "../base/errors.ts";
import { beam } from "../beam/model.ts";
import { cran } from "../cran/model.ts";
import type { Model } from "../model/model.ts";
import { rach } from "../rach/model.ts";

export const models: Record<string, Model> = { beam, cran, rach };

export function modelNamed(name: unknown): Model {
  if (typeof name === "string" && Object.hasOwn(models, name)) return models[name];
  const found = name === undefined ? "is missing." : `is ${quote(name)}.`;
  throw new InputError(
    `${found} ${suggest(typeof name === "string" ? name : "", Object.keys(models))}`,
    "model",
  );
}
