import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { serveFolder } from "../../src/node/serve.ts";

/** `fetch` would tidy the path before sending it. */
async function ask(port, path, method = "GET") {
  const [response] = await once(
    request({ host: "127.0.0.1", port, path, method, agent: false }).end(),
    "response",
  );
  return [response.statusCode, await text(response)];
}

test("the server gives the files of its folder, to this machine, and nothing else", async () => {
  const root = mkdtempSync(join(tmpdir(), "rachlab-"));
  const folder = join(root, "web");
  mkdirSync(folder);
  writeFileSync(join(folder, "index.html"), "page");
  writeFileSync(join(root, "outside.js"), "outside");
  symlinkSync(join(root, "outside.js"), join(folder, "link.js"));
  const server = await serveFolder(folder, 0);
  try {
    const { address, port } = server.address();
    assert.is(address, "127.0.0.1");
    assert.equal(await ask(port, "/?from=mail"), [200, "page"]);
    assert.equal(await ask(port, "/", "POST"), [405, ""]);
    const outside = [
      "/../outside.js",
      "/%2e%2e/outside.js",
      "/..%2foutside.js",
      "/..\\outside.js",
      `/${root}/outside.js`,
    ];
    for (const path of [...outside, "/link.js", "/%", "/index.html%00"]) {
      assert.equal(await ask(port, path), [404, "Not found\n"], path);
    }
  } finally {
    server.close();
    rmSync(root, { recursive: true });
  }
});

test("rachlab playground prints an address that serves the page, and refuses a port in use", async () => {
  const command = ["build/cli/rachlab.js", "playground", "--port"];
  const child = spawn(process.execPath, [...command, "0"]);
  try {
    const [line] = await once(child.stdout, "data");
    const { port } = new URL(String(line));
    assert.match((await ask(port, "/"))[1], "<title>rachlab playground</title>");
    const second = spawnSync(process.execPath, [...command, port], { encoding: "utf8" });
    assert.is(second.status, 2);
    assert.match(second.stderr, `port ${port} is in use`);
  } finally {
    child.kill();
  }
});

test.run();
