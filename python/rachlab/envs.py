"""The Gymnasium environments. Each takes the keys of a scenario, and `scenario` for a preset or file to start from."""

import struct
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._cells import Cells
from ._engine import HEADER_BYTES, STEP, message
from .studies import Scenario

Observation = NDArray[np.float32]
Info = dict[str, Any]
VectorStep = tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]

# A header, the number of the cells, and one action.
_pack_step = struct.Struct("<IIdd").pack
_FLOAT32 = np.dtype(np.float32)


def _known(options: Info | None, *names: str) -> Info:
    for name in options or {}:
        if name not in names:
            raise ValueError(f"reset has no option {name!r}; it takes {' and '.join(names)}")
    return options or {}


class _Described:
    """What the single and the vector form have in common."""

    model: ClassVar[str]
    cells: Cells

    @property
    def observed(self) -> list[str]:
        """The names of the numbers in an observation."""
        return self.cells.observed

    @property
    def actions(self) -> list[Any]:
        """What each action does."""
        return self.cells.actions


class CellEnv(_Described, gymnasium.Env[Observation, Any]):
    """One cell. After `reset(seed=s)`, episode n has the devices of replication n in a study with that seed."""

    def __init__(self, scenario: Scenario | None = None, **keys: Any) -> None:
        cells = self.cells = Cells(self.model, 1, scenario, keys)
        self.observation_space, self.action_space = cells.observation_space, cells.action_space
        self._facts = ["reward", *cells.reals, *cells.counts]
        self._layout = f"<{HEADER_BYTES}xd{len(cells.reals)}d{len(cells.counts)}I"
        self._offset = struct.calcsize(self._layout)
        self._width = len(cells.observed)
        self._under_way = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Starts the next episode, or the one that `options={"replication": n}` names."""
        super().reset(seed=seed)
        state = self._read(self.cells.reset(seed, _known(options, "replication").get("replication"), self.np_random))
        return state[0], state[-1]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if not self._under_way:
            raise ResetNeeded("no episode is under way; call reset() first")
        cells = self.cells
        try:
            request = _pack_step(STEP, 16, cells.number, action)
        except struct.error:
            raise ValueError(f"the action is {action!r}, but must be a whole number") from None
        return self._read(cells.exchange(request))

    def close(self) -> None:
        self.cells.close()

    def _read(self, reply: bytes) -> tuple[Observation, float, bool, bool, Info]:
        info = dict(zip(self._facts, struct.unpack_from(self._layout, reply)))  # noqa: B905
        observation = np.frombuffer(reply, _FLOAT32, self._width, self._offset).copy()
        terminated, truncated = reply[-2] == 1, reply[-1] == 1
        self._under_way = not (terminated or truncated)
        return observation, info.pop("reward"), terminated, truncated, info


class CellVectorEnv(_Described, VectorEnv[Observation, Any, Any]):
    """Many cells, stepped in one call. Episodes are numbered as they start, so cell i begins with replication i."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(self, num_envs: int = 1, scenario: Scenario | None = None, **keys: Any) -> None:
        cells = self.cells = Cells(self.model, num_envs, scenario, keys)
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = cells.observation_space, cells.action_space
        self.observation_space = batch_space(cells.observation_space, num_envs)
        self.action_space = batch_space(cells.action_space, num_envs)
        self._started = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Starts the next episodes. The options are the first one's `replication`, and a `reset_mask` of cells."""
        if seed is not None and not isinstance(seed, int):
            raise ValueError(f"seed is {seed!r}, but must be one int: the cells differ by their replications")
        super().reset(seed=seed)
        options = _known(options, "replication", "reset_mask")
        mask = options.get("reset_mask")
        which = None if mask is None else self._one_each("reset_mask", mask, np.bool_)
        state = self._read(self.cells.reset(seed, options.get("replication"), self.np_random, which))
        self._started = True
        return state[0], state[-1]

    def step(self, actions: Any) -> VectorStep:
        if not self._started:
            raise ResetNeeded("no episode is under way; call reset() first")
        body = struct.pack("<d", self.cells.number) + self._one_each("actions", actions, np.float64)
        return self._read(self.cells.exchange(message(STEP, body)))

    def close_extras(self, **kwargs: Any) -> None:
        # Gymnasium also closes one whose keys were refused.
        if hasattr(self, "cells"):
            self.cells.close()

    def _one_each(self, name: str, given: Any, dtype: type) -> bytes:
        values: NDArray[Any] = np.asarray(given, dtype)
        if values.shape != (self.num_envs,):
            raise ValueError(f"{name} has the shape {values.shape}, but must have ({self.num_envs},)")
        return values.tobytes()

    def _read(self, reply: bytes) -> VectorStep:
        cells, offset = self.cells, HEADER_BYTES

        def columns(dtype: type, count: int) -> NDArray[Any]:
            nonlocal offset
            values: NDArray[Any] = np.frombuffer(reply, dtype, count * self.num_envs, offset)
            offset += values.nbytes
            return values.reshape(count, self.num_envs)

        reals = columns(np.float64, 1 + len(cells.reals)).copy()
        counts = columns(np.uint32, len(cells.counts)).astype(np.int64)
        observations = columns(np.float32, len(cells.observed)).reshape(self.num_envs, -1).copy()
        terminated, truncated = columns(np.bool_, 2).copy()
        info = dict(zip(cells.reals + cells.counts, [*reals[1:], *counts], strict=True))
        # Gymnasium's masks, which say that every cell has every key.
        info.update(zip([f"_{name}" for name in info], np.ones((len(info), self.num_envs), bool), strict=True))
        return observations, reals[0], terminated, truncated, info


class BeamEnv(CellEnv):
    """`rachlab/Beam-v0`: a step is a slot, and an action picks one of `layoutsDeg`."""

    model = "beam"


class AccessEnv(CellEnv):
    """`rachlab/Access-v0`: a step is a period of the broadcast, and an action picks a backoff and a barring."""

    model = "rach"


class BeamVectorEnv(CellVectorEnv):
    model = "beam"


class AccessVectorEnv(CellVectorEnv):
    model = "rach"
