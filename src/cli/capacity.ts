import type { Command } from "commander";

export function addCapacity(_parent: Command): void {}
