import gymnasium
import numpy as np
import pytest
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import rachlab
from rachlab.sb3 import make_vec_env

BEAM, ACCESS = "rachlab/Beam-v0", "rachlab/Access-v0"


def assert_alike(result):
    fixed, policy = result.rows
    assert policy["metrics"] == fixed["metrics"]
    assert {paired["mean"] for paired in policy["difference"]["metrics"].values()} <= {0, None}


def test_a_constant_layout_is_the_fixed_scheme():
    env = gymnasium.make(BEAM, traffic={"hotspot": "random"}, stopBacklog=10)
    schemes = {"fixed": {"type": "fixed", "edgesDeg": env.unwrapped.actions[1]}}
    result = rachlab.score(lambda _: 1, env, schemes=schemes, replications=200)
    assert_alike(result)
    assert "<td>policy</td>" in result._repr_html_()


def test_a_constant_signal_is_fixed_barring():
    env = gymnasium.make_vec(ACCESS, 2, traffic={"devices": 20000})
    action = env.actions.index({"backoffMs": 960, "barringFactor": 0.7, "rotateMs": 0})
    schemes = {"fixed": {"rach": {"backoffMs": 960}, "barring": {"type": "fixed", "factor": 0.7, "timeS": 4}}}
    result = rachlab.score(lambda _: action, env, schemes=schemes, replications=3)
    assert_alike(result)
    assert result.figures()


class Recorder:
    """It remembers, and draws random numbers of its own."""

    def __init__(self, actions):
        self.episodes, self.actions, self.random = [], actions, np.random.default_rng(1)

    def reset(self):
        self.episodes.append([])

    def __call__(self, observation):
        self.episodes[-1].append((observation.tolist(), self.random.integers(self.actions)))
        return self.episodes[-1][-1][1]


@pytest.mark.parametrize(
    ("env_id", "keys"),
    [
        (BEAM, {}),
        (BEAM, {"sees": "receiver"}),
        (ACCESS, {"traffic": {"devices": 5000}, "signal": "classes", "cutoffS": 30, "beams": 6}),
    ],
)
def test_a_scored_policy_sees_what_the_environment_shows(env_id, keys):
    env = gymnasium.make(env_id, **keys)
    policy = Recorder(env.action_space.n)
    rachlab.score(policy, env, schemes={}, replications=3, seed=8)
    assert len(policy.episodes) == 3
    for n, steps in enumerate(policy.episodes):
        observation, _ = env.reset(seed=None if n else 8)
        for seen, action in steps:
            assert observation.tolist() == seen
            observation, _, *ended, _ = env.step(action)
        assert any(ended)


def test_the_other_schemes_are_the_scenarios_own_and_may_be_swept():
    changes = {"replications": 20, "sweep.traffic.arrivalRate": [50, 100]}
    for env, scenario in ((BEAM, {"model": "beam"}), (rachlab.BeamEnv("beam-compare"), "beam-compare")):
        rows = rachlab.score(lambda _: 0, env, label="mine", set=changes).rows
        assert [row for row in rows if row["scheme"] != "mine"] == rachlab.run(scenario, set=changes).rows
        assert sum(row["scheme"] == "mine" for row in rows) == 2


def test_a_model_is_scored_with_its_own_normalisation():
    env = VecNormalize(make_vec_env(BEAM, 4, traffic={"hotspot": "random"}))
    model = PPO("MlpPolicy", env, n_steps=32, seed=0).learn(256)

    def rows(policy, env=env):
        return rachlab.score(policy, env, schemes={}, replications=20).rows

    assert rows(model) == rows(lambda seen: model.predict(env.normalize_obs(seen), deterministic=True)[0], env.venv)
    assert rows(model) != rows(lambda seen: model.predict(seen, deterministic=True)[0], env.venv)


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda: gymnasium.wrappers.NormalizeObservation(gymnasium.make(BEAM)),
        lambda: gymnasium.wrappers.FrameStackObservation(gymnasium.make(BEAM), 2),
        lambda: VecNormalize(make_vec_env(BEAM)),
        lambda: VecFrameStack(make_vec_env(BEAM), 2),
    ],
)
def test_a_wrapper_that_changes_observations_is_refused(wrapped):
    with pytest.raises(ValueError, match="scored without wrappers"):
        rachlab.score(lambda _: 0, wrapped())


@pytest.mark.parametrize("env_id", [BEAM, ACCESS])
@pytest.mark.parametrize(
    ("policy", "error", "message"),
    [
        (lambda _: 99, ValueError, "the action is 99"),
        (lambda _: None, ValueError, "returned None"),
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: rachlab.run("beam-compare"), RuntimeError, "inside a policy"),
    ],
)
def test_a_faulty_policy_leaves_the_engine_usable(env_id, policy, error, message):
    env = gymnasium.make(env_id)
    env.reset(seed=1)
    with pytest.raises(error, match=message):
        rachlab.score(policy, env, schemes={})
    assert env.step(0)[-1]["replication"] == 0


def test_a_label_cannot_replace_a_scheme():
    with pytest.raises(ValueError, match="another scheme has that label"):
        rachlab.score(lambda _: 0, BEAM, label="static")
