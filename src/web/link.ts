// The page's state as the fragment of its address, which is never sent to a server.
import { InputError, quote, suggest } from "../base/errors.ts";
import { type Tree, checkDepth } from "../model/tree.ts";
import { modelNamed, models } from "../study/models.ts";
import { asScenario } from "../study/scenario/files.ts";
import { PAGE_LIMITS } from "./limits.ts";

export interface Link {
  /** A model's name, or "benchmark". */
  view: string;
  /** Left out, the view opens as it was. It is data only, and is checked like any scenario before it runs. */
  scenario?: Tree;
  /** The label of the scheme that is drawn. */
  shown?: string;
}

/** Marks that are legal in a fragment and common in JSON stay as they are, which keeps links short. */
const encode = (text: string): string =>
  encodeURIComponent(text).replace(/%(3A|2C)/g, (mark) => decodeURIComponent(mark));

/** Undefined where the scenario is too long for a link. */
export function formatLink({ view, scenario, shown }: Link): string | undefined {
  const show = shown === undefined ? "" : `${new URLSearchParams({ show: shown })}&`;
  if (!scenario) return `#${show}view=${view}`;
  const text = JSON.stringify(scenario);
  if (text.length > PAGE_LIMITS.linkLength) return undefined;
  return `#${show}scenario=${encode(text)}`;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("its scenario is damaged, or was cut short when the link was copied");
  }
}

/** Throws an `InputError` for a link that is damaged. */
export function parseLink(fragment: string): Link {
  const parts = new URLSearchParams(fragment.replace(/^#/, ""));
  const text = parts.get("scenario");
  const shown = parts.get("show") ?? undefined;
  if (text === null) {
    const views = [...Object.keys(models), "benchmark"];
    const view = parts.get("view") ?? views[0];
    if (views.includes(view)) return { view, shown };
    throw new InputError(`there is no view ${quote(view)}. ${suggest(view, views)}`);
  }
  if (text.length > PAGE_LIMITS.linkLength) {
    throw new InputError(
      `its scenario has ${text.length} characters, but the limit is ${PAGE_LIMITS.linkLength}`,
    );
  }
  const scenario = asScenario(parseJson(text));
  checkDepth(scenario, "its scenario");
  modelNamed(scenario.model);
  return { view: scenario.model as string, scenario, shown };
}
