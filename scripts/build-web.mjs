// Builds the playground into build/web.
import { mkdirSync } from "node:fs";

export async function buildWeb() {
  mkdirSync("build/web");
}
