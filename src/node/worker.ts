// The entry of a worker thread.
import { workerData } from "node:worker_threads";
import { serveJobs } from "../study/work/serve.ts";
import { moduleLoader } from "./modules.ts";

// Standard output is for results, so what a module prints goes to standard error.
globalThis.console = new console.Console(process.stderr);

serveJobs(moduleLoader(workerData));
