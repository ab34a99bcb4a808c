"""A policy in Python as one more scheme of a study."""

from collections.abc import Callable, Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import vector

from ._cells import Cells
from ._progress import Progress, attend
from .envs import CellEnv, CellVectorEnv, Observation
from .results import Result
from .studies import Changes, Requirements, settings

_TRANSFORMING = (
    gymnasium.ObservationWrapper,
    gymnasium.ActionWrapper,
    gymnasium.wrappers.TimeLimit,
    vector.VectorObservationWrapper,
    vector.VectorActionWrapper,
)


def score(
    policy: Any,
    env: Any,
    *,
    schemes: Mapping[str, Any] | None = None,
    label: str = "policy",
    replications: int | None = None,
    seed: int | None = None,
    set: Changes = None,
    require: Requirements = None,
    progress: Progress = None,
) -> Result:
    """Runs the scenario of `env` with `policy` after its other schemes, all on the same devices.

    `policy` is a model of Stable-Baselines3, or a function from an observation to an action. If the function has a
    `reset` method, that is called before each episode. `env` is an environment in any form, or an id.
    """
    normaliser = policy.get_vec_normalize_env() if hasattr(policy, "get_vec_normalize_env") else None
    cells = _cells_of(gymnasium.make(env) if isinstance(env, str) else env, normaliser)
    act = _predicting(policy, normaliser) if hasattr(policy, "predict") else _calling(policy)

    def choose(body: bytes) -> float:
        action = np.asarray(act(np.frombuffer(body, np.float32, offset=4).copy(), not any(body[:4])))
        if action.size != 1 or action.dtype.kind not in "biuf":
            raise ValueError(f"the policy returned {action.tolist()!r}, but must return the index of an action")
        return float(action.item())

    changes = {"schemes": schemes, "replications": replications, "seed": seed}
    request = {
        **cells.named,
        "label": label,
        "changes": {key: value for key, value in changes.items() if value is not None},
        "set": settings(set),
        "require": require,
    }
    return Result(**attend("score", request, progress, choose))


def _cells_of(given: Any, normaliser: object) -> Cells:
    """The cells under any wrappers. One that changes what the policy sees or does cannot be left out in silence."""
    env, changed = given, False
    while not isinstance(env, CellEnv | CellVectorEnv):
        own = getattr(env, "__dict__", {})
        changed |= isinstance(env, _TRANSFORMING) or (own.get("norm_obs", False) and normaliser is None)
        env = own.get("env") or own.get("venv") or next(iter(own.get("envs", [])), None)
        if env is None:
            raise ValueError(f"env is {given!r}, but must be an environment of rachlab in this process")
    for name in ("observation_space", "action_space"):
        changed |= getattr(given, f"single_{name}", getattr(given, name)) != getattr(env.cells, name)
    if changed:
        raise ValueError(
            "env has a wrapper that changes observations or actions or cuts episodes short, but a policy is scored "
            "without wrappers; give the bare environment, and a function that does what the wrapper does"
        )
    return env.cells


def _predicting(model: Any, normaliser: Any) -> Callable[[Observation, bool], Any]:
    state = None

    def act(observation: Observation, first: bool) -> Any:
        nonlocal state
        seen = observation if normaliser is None else normaliser.normalize_obs(observation)
        action, state = model.predict(seen, state=state, episode_start=np.array([first]), deterministic=True)
        return action

    return act


def _calling(function: Any) -> Callable[[Observation, bool], Any]:
    reset = getattr(function, "reset", None)

    def act(observation: Observation, first: bool) -> Any:
        if first and reset:
            reset()
        return function(observation)

    return act
