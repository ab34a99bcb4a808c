"""What the commands `run`, `capacity` and `tune` do. Their options have the commands' names."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._engine import to_json
from ._progress import Progress, attend
from .results import CapacityResult, Result, TuneResult

# A preset's name, the path of a file, or the keys themselves.
Scenario = str | os.PathLike[str] | Mapping[str, Any]
# Values by key path, where None removes a key; or texts as `--set` takes them.
Changes = Mapping[str, Any] | Iterable[str] | None
Requirements = str | Iterable[str] | None


def settings(changes: Changes) -> list[str]:
    if isinstance(changes, Mapping):
        return [f"{path}={to_json(value)}" for path, value in changes.items()]
    return [changes] if isinstance(changes, str) else list(changes or [])


def run(
    scenario: Scenario,
    *,
    set: Changes = None,
    require: Requirements = None,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: Progress = None,
) -> Result:
    """Runs a scenario, or opens a finished result folder. With `out`, it saves as it goes, and can resume."""
    request = {"source": scenario, "set": settings(set), "require": require, "workers": workers, "out": out}
    return Result(**attend("run", request, progress))


def capacity(
    scenario: Scenario,
    *,
    vary: str,
    require: str | Iterable[str],
    min: float | None = None,
    max: float | None = None,
    smallest: bool = False,
    max_replications: int | None = None,
    set: Changes = None,
    workers: int | None = None,
    progress: Progress = None,
) -> CapacityResult:
    """Finds the largest value of the key `vary` that meets the requirements, such as "successProbability>=0.99"."""
    request = {"source": scenario, "set": settings(set), "require": require, "workers": workers}
    question = {"vary": vary, "min": min, "max": max, "smallest": smallest, "maxReplications": max_replications}
    return CapacityResult(**attend("capacity", {**request, **question}, progress))


def tune(
    scenario: Scenario,
    *,
    vary: str | Iterable[str] | Mapping[str, Iterable[Any] | None],
    require: Requirements = None,
    minimise: str | None = None,
    maximise: str | None = None,
    max_replications: int | None = None,
    set: Changes = None,
    workers: int | None = None,
    progress: Progress = None,
) -> TuneResult:
    """Finds the best values of the keys in `vary`. A key without a list takes the standard's values."""
    request = {"source": scenario, "set": settings(set), "require": require, "workers": workers}
    question = {"vary": vary, "minimise": minimise, "maximise": maximise, "maxReplications": max_replications}
    return TuneResult(**attend("tune", {**request, **question}, progress))
