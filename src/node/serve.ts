import { once } from "node:events";
import { readFile, readdir } from "node:fs/promises";
import { type Server, createServer } from "node:http";
import { extname, join } from "node:path";
import { InputError } from "../base/errors.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A file named after its contents. Each worker then takes it from the cache. */
const HASHED = /-[A-Z\d]{8}\.(js|wasm)$/;

/**
 * Serves the files of a flat folder to this machine alone. Port 0 takes any free one.
 * They are read once, and a request only picks among them: no part of it ever becomes a path.
 */
export async function serveFolder(folder: string, port: number): Promise<Server> {
  const files = new Map<string, { type: string; body: Buffer }>();
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const type = TYPES[extname(entry.name)];
    if (type && entry.isFile())
      files.set(`/${entry.name}`, { type, body: await readFile(join(folder, entry.name)) });
  }

  const server = createServer(({ method, url = "" }, response) => {
    const [path] = url.split("?");
    const file = files.get(path === "/" ? "/index.html" : path);
    if (method !== "GET" && method !== "HEAD") response.writeHead(405, { Allow: "GET, HEAD" }).end();
    else if (!file) response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    else
      response
        .writeHead(200, {
          "Content-Type": file.type,
          "Cache-Control": HASHED.test(path) ? "max-age=86400" : "no-cache",
        })
        .end(file.body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE" && error.code !== "EACCES") throw error;
    const problem = error.code === "EACCES" ? "needs more rights" : "is in use";
    throw new InputError(`port ${port} ${problem}; choose another with --port, or --port 0 for any free one`);
  });
  return server;
}
