import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

os.environ["OMP_NUM_THREADS"] = "1"

COMMAND = Path(__file__).parents[2] / "build" / "cli" / "rachlab.js"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    """Gives what the rachlab command prints."""
    return lambda *args: subprocess.run(["node", COMMAND, *args], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def program(tmp_path):
    """Starts a Python program in a process group of its own, as a shell would."""
    started = []

    def start(code, **environment):
        path = tmp_path / f"program{len(started)}.py"
        path.write_text(textwrap.dedent(code))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        env = {**os.environ, **environment}
        started.append(subprocess.Popen([sys.executable, path], env=env, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
