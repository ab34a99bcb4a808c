// The worker behind every `Lane`. The page itself only edits and draws.
import "./tfjs.ts";
import { beamScene } from "../beam/scene.ts";
import type * as ownWork from "../cran/own-work.ts";
import { cranScene } from "../cran/scene.ts";
import { fetchEngine } from "./binary.ts";
import type * as open from "./open.ts";
import { scenarioFile } from "./scenario.ts";
import { serveTasks } from "./serve.ts";
import { runStudy } from "./study.ts";

// These are fetched when first needed.
const readDraft: typeof open.readDraft = async (files) => (await import("./open.ts")).readDraft(files);
const readKeyFiles: typeof open.readKeyFiles = async (request) =>
  (await import("./open.ts")).readKeyFiles(request);
const classifyFiles: typeof ownWork.classifyFiles = async (...given) =>
  (await import("../cran/own-work.ts")).classifyFiles(...given);
const completeFile: typeof ownWork.completeFile = async (...given) =>
  (await import("../cran/own-work.ts")).completeFile(...given);

const tasks = {
  runStudy,
  beamScene,
  cranScene,
  readKeyFiles,
  readDraft,
  scenarioFile,
  classifyFiles,
  completeFile,
};
export type Tasks = typeof tasks;

await fetchEngine();
serveTasks(tasks);
