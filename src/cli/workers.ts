import { Option } from "commander";
import { MAX_WORKERS } from "../node/workers.ts";
import { numberIn } from "./shared.ts";

/** `--workers`. Pass its value to `withWorkers`. */
export function workersOption(): Option {
  return new Option(
    "--workers <count>",
    "threads to use (default: all cores, if the job is big enough)",
  ).argParser(numberIn(1, MAX_WORKERS, "whole"));
}
