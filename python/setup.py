"""Builds the engine and puts it in the package. A source archive holds it already."""

import json
import shutil
import subprocess
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
CLONE = HERE.parent
ENGINE = HERE / "rachlab" / "engine"

if (CLONE / "scripts" / "build-python.mjs").exists():
    if shutil.which("node") is None:
        raise SystemExit("rachlab needs Node 20 or later on the PATH: see https://nodejs.org")
    subprocess.run(["node", "scripts/setup.mjs", "wasm", "python"], cwd=CLONE, check=True)
    shutil.rmtree(ENGINE, ignore_errors=True)
    shutil.copytree(CLONE / "build" / "python", ENGINE, ignore=shutil.ignore_patterns(".*"))

setup(version=json.loads((ENGINE / "package.json").read_text(encoding="utf-8"))["version"])
