"""Massive IoT random access: studies as data frames, and cells as Gymnasium environments."""

import gymnasium

from ._engine import EngineError
from .envs import AccessEnv, AccessVectorEnv, BeamEnv, BeamVectorEnv
from .results import CapacityResult, Result, TuneResult
from .scoring import score
from .studies import capacity, run, tune

__all__ = [
    "AccessEnv",
    "AccessVectorEnv",
    "BeamEnv",
    "BeamVectorEnv",
    "CapacityResult",
    "EngineError",
    "Result",
    "TuneResult",
    "capacity",
    "run",
    "score",
    "tune",
]

gymnasium.register("rachlab/Beam-v0", "rachlab:BeamEnv", vector_entry_point="rachlab:BeamVectorEnv")
gymnasium.register("rachlab/Access-v0", "rachlab:AccessEnv", vector_entry_point="rachlab:AccessVectorEnv")
