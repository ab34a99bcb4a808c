import type { Command } from "commander";

export function addComplete(_parent: Command): void {}
