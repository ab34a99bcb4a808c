import type { Command } from "commander";

export function addExport(_parent: Command): void {}
