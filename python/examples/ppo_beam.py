"""PPO picks the beam layout while the hot spot lies anywhere. Usage: python ppo_beam.py [STEPS]"""

import sys

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import rachlab
from rachlab.sb3 import make_vec_env

STEPS = 200_000


def train(steps: int = STEPS, seed: int = 0) -> tuple[PPO, VecNormalize]:
    torch.set_num_threads(1)
    env = VecNormalize(make_vec_env("rachlab/Beam-v0", 64, traffic={"hotspot": "random"}, stopBacklog=10), gamma=0.8)
    return PPO("MlpPolicy", env, n_steps=32, batch_size=256, gamma=0.8, seed=seed).learn(steps), env


if __name__ == "__main__":
    model, env = train(*map(int, sys.argv[1:]))
    # It trained on seed 0, so the devices of seed 1 are new to it.
    print(rachlab.score(model, env, label="ppo", replications=1000, seed=1))
