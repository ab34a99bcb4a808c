// The entry of a worker thread.
import { workerData } from "node:worker_threads";
import { serveJobs } from "../study/work/serve.ts";
import { moduleLoader } from "./modules.ts";

serveJobs(moduleLoader(workerData));
