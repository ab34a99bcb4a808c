// The worker behind every `Lane`. The page itself only edits and draws.
import "./tfjs.ts";
import { beamScene } from "../beam/scene.ts";
import type * as ownWork from "../cran/own-work.ts";
import { cranScene } from "../cran/scene.ts";
import { readKeyFiles, readScenarioFile, scenarioFile } from "./scenario.ts";
import { serveTasks } from "./serve.ts";
import { runStudy } from "./study.ts";

const classifyFiles: typeof ownWork.classifyFiles = async (...given) =>
  (await import("../cran/own-work.ts")).classifyFiles(...given);
const completeFile: typeof ownWork.completeFile = async (...given) =>
  (await import("../cran/own-work.ts")).completeFile(...given);

const tasks = {
  runStudy,
  beamScene,
  cranScene,
  readKeyFiles,
  readScenarioFile,
  scenarioFile,
  classifyFiles,
  completeFile,
};
export type Tasks = typeof tasks;

serveTasks(tasks);
