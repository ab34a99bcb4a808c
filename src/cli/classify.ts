import type { Command } from "commander";

export function addClassify(_parent: Command): void {}
