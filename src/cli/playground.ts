import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { numberIn } from "./shared.ts";

export function addPlayground(parent: Command): void {
  parent
    .command("playground")
    .description("serve the browser playground on 127.0.0.1 and print its address")
    .option("--port <N>", "the port; 0 takes any free one", numberIn(0, 65_535, "whole"), 8737)
    .action(async ({ port }: { port: number }) => {
      const { serveFolder } = await import("../node/serve.ts");
      // This code runs from build/cli, beside build/web.
      const folder = fileURLToPath(new URL("../web", import.meta.url));
      const server = await serveFolder(folder, port);
      console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      console.error(`Serving ${folder}. Press Ctrl-C to stop.`);
    });
}
