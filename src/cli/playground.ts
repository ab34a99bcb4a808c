import type { Command } from "commander";

export function addPlayground(_parent: Command): void {}
