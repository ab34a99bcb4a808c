"""The vector environments in the form that Stable-Baselines3 takes."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from .envs import CellVectorEnv, Observation


def make_vec_env(env_id: str, n_envs: int = 1, **keys: Any) -> VecMonitor:
    """That many cells, stepped in one call, with the episodes' returns logged. `keys` are as for `gymnasium.make`."""
    cells = gymnasium.make_vec(env_id, n_envs, **keys)
    if not isinstance(cells, CellVectorEnv):
        raise ValueError(f"{env_id} is no environment of rachlab")
    return VecMonitor(CellVecEnv(cells))


class CellVecEnv(VecEnv):
    """A cell whose episode ends starts the next in the same step. Only that step has an `info`."""

    def __init__(self, env: CellVectorEnv) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> Observation:
        observations, _ = self.env.reset(seed=self._seeds[0], options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, facts = self.env.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if ended.any():
            names = self.env.cells.reals + self.env.cells.counts
            for cell in ended.nonzero()[0].tolist():
                infos[cell] = {name: facts[name].item(cell) for name in names}
                infos[cell]["terminal_observation"] = observations[cell]
                infos[cell]["TimeLimit.truncated"] = truncated.item(cell)
            observations, _ = self.env.reset(options={"reset_mask": ended})
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NotImplementedError("the cells are one object, so none has attributes of its own")

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("the cells are one object, so none has methods of its own")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
