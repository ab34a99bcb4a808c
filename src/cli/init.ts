import type { Command } from "commander";
import { InputError, quote, suggest } from "../base/errors.ts";
import { formatColumns } from "../report/terminal.ts";
import { presetDescriptions, presets } from "../presets/index.ts";
import { planStudy } from "../study/run.ts";

export function addInit(parent: Command): void {
  parent
    .command("init")
    .description("print a commented scenario; with no name, list the presets")
    .argument("[preset]")
    .action(async (name?: string) => {
      if (name === undefined)
        return console.log(formatColumns(["preset", "what it shows"], Object.entries(presetDescriptions)));
      if (!Object.hasOwn(presets, name)) {
        throw new InputError(`${quote(name)} is not a preset. ${suggest(name, Object.keys(presets))}`);
      }
      const { formatScenario } = await import("../study/scenario/template.ts");
      const { scenario, study } = await planStudy(presets[name]);
      process.stdout.write(formatScenario(scenario, presetDescriptions[name], study.scenarioAt(0)));
    });
}
