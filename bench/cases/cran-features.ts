import { dirname } from "node:path";
import { createStage } from "../../src/cran/frames.ts";
import { scenarioSchema } from "../../src/cran/scenario.ts";
import { Traffic } from "../../src/cran/traffic.ts";
import { Engine } from "../../src/wasm/engine.ts";
import type { FeatureCase, Rival } from "../case.ts";
import { peerFile, runPython } from "../outside.ts";
