// Builds the wheel, installs it outside the clone, and runs python/tests on it, with the Python that RACHLAB_PYTHON names.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { testNeeding } from "./support/needs.ts";

const PYTHON = process.env.RACHLAB_PYTHON ?? "python3";
const PACKAGES = "gymnasium jinja2 matplotlib pandas pip pytest setuptools stable_baselines3 tqdm".split(" ");

const findsAll = `import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))`;
const available = spawnSync(PYTHON, ["-c", findsAll, ...PACKAGES]).status === 0;

testNeeding(`a Python with ${PACKAGES.join(", ")}`, available)(
  "the Python package passes its tests",
  async () => {
    const cwd = mkdtempSync(join(tmpdir(), "rachlab-python-"));
    const env = { ...process.env, PYTHONPATH: join(cwd, "site") };
    function python(...args) {
      const { status, stdout, stderr } = spawnSync(PYTHON, args, { cwd, env, encoding: "utf8" });
      assert.is(status, 0, stdout + stderr);
      return stdout;
    }
    try {
      python("-m", "pip", "wheel", "--no-deps", "--no-index", "--no-build-isolation", resolve("python"));
      python("-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", ...readdirSync(cwd));
      assert.match(python("-c", "import rachlab; print(rachlab.__file__)"), env.PYTHONPATH);
      const report = python("-m", "pytest", "-q", "--tb=short", "--basetemp=tmp", resolve("python/tests"));
      assert.match(report, /^\d+ passed in /m);
    } finally {
      rmSync(cwd, { recursive: true });
    }
  },
);

test.run();
