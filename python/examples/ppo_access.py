"""PPO sets the backoff and the barring while 30,000 devices wake. Usage: python ppo_access.py [STEPS]"""

import sys

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import rachlab
from rachlab.sb3 import make_vec_env

torch.set_num_threads(1)
steps = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000

# A poor policy can keep the cell busy for hours, so training episodes are cut short.
cells = make_vec_env("rachlab/Access-v0", 16, scenario="rach-control", cutoffS=60)
env = VecNormalize(cells, norm_obs=False, gamma=0.8)
model = PPO("MlpPolicy", env, n_steps=128, batch_size=256, gamma=0.8, seed=0).learn(steps)

# The preset's own schemes come first. It trained on seed 0, so the devices of seed 1 are new to it.
print(rachlab.score(model, env, label="ppo", replications=10, seed=1, set={"cutoffS": 600}))
