// A worker of the pool among which a long study is shared out, one for each core.
import "./tfjs.ts";
import { serveJobs } from "../../study/work/serve.ts";
import { fetchEngine } from "./binary.ts";

await fetchEngine();
serveJobs();
