import copy
import statistics

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common import env_checker

import rachlab
from rachlab.sb3 import make_vec_env

BEAM, ACCESS = "rachlab/Beam-v0", "rachlab/Access-v0"
CELLS = [
    (BEAM, {"traffic": {"hotspot": "random", "arrivalRate": 100}, "stopBacklog": 10}),
    (BEAM, {"maxSlots": 4, "sees": "receiver"}),
    (ACCESS, {"traffic": {"devices": 3000, "periodS": 1}, "cutoffS": 8}),
    (ACCESS, {"traffic": {"devices": 3000, "periodS": 1}, "cutoffS": 8, "beams": "adaptive"}),
    (ACCESS, {"scenario": "rach-nbiot", "traffic": {"devices": 60}}),
]


def action_at(env, replication, step):
    return (replication + step // 3) % len(env.actions)


def episode(env, seed, replication):
    """Each observation, reward and pair of flags, under `action_at`."""
    observation, _ = env.reset(seed=seed, options={"replication": replication})
    steps = [(observation.tolist(), 0, False, False)]
    while not any(steps[-1][2:]):
        observation, *rest, _ = env.step(action_at(env.unwrapped, replication, len(steps)))
        steps.append((observation.tolist(), *rest))
    return steps


@pytest.mark.parametrize("env_id", [BEAM, ACCESS])
def test_the_checkers_pass_with_no_warning(env_id):
    check_env(gymnasium.make(env_id).unwrapped)
    env_checker.check_env(gymnasium.make(env_id), warn=True)


def test_episode_n_has_the_devices_of_replication_n():
    edges = [0, 90, 180, 270]
    env = gymnasium.make(BEAM, layoutsDeg=[edges], stopBacklog=10)
    delays = []
    for n in range(5):
        _, info = env.reset(seed=None if n else 42)
        failures, ended = 0, False
        while not ended:
            _, reward, ended, _, info = env.step(0)
            failures -= reward
        assert (info["replication"], info["meanDelaySlots"]) == (n, failures / info["served"])
        delays.append(info["meanDelaySlots"])
    schemes = {"fixed": {"type": "fixed", "edgesDeg": edges}}
    (row,) = rachlab.run({"model": "beam", "seed": 42, "replications": 5, "stopBacklog": 10, "schemes": schemes}).rows
    assert row["metrics"]["meanDelaySlots"]["mean"] == pytest.approx(statistics.mean(delays), rel=1e-14)


def test_timed_rewards_add_up_to_what_a_study_reports():
    traffic = {"devices": 30000}
    env = gymnasium.make(ACCESS, traffic=traffic, lossPenaltyS=0, connectionRewardS=1e6, backoffsMs=[120])
    env.reset(seed=5)
    total, ended = 0, False
    while not ended:
        _, reward, ended, _, _ = env.step(0)
        total += reward
    schemes = {"plain": {"rach": {"backoffMs": 120}}}
    (row,) = rachlab.run({"model": "rach", "seed": 5, "replications": 1, "traffic": traffic, "schemes": schemes}).rows
    # The mean wait is under a second, and one device is 1/30,000.
    assert total / 1e6 == pytest.approx(row["metrics"]["successProbability"]["mean"], abs=2e-6)


@pytest.mark.parametrize(("env_id", "keys"), CELLS)
def test_each_cell_of_a_vector_plays_what_a_single_one_does(env_id, keys):
    single, cells = gymnasium.make(env_id, **keys), gymnasium.make_vec(env_id, 3, **keys)
    observations, info = cells.reset(seed=9)
    played = {n: [(observations[n].tolist(), 0, False, False)] for n in range(3)}
    while len(played) < 7:
        actions = [action_at(cells, n, len(played[n])) for n in info["replication"]]
        observations, *rest, info = cells.step(actions)
        assert observations in cells.observation_space
        for cell, n in enumerate(info["replication"]):
            played.setdefault(n, []).append((observations[cell].tolist(), *(column[cell] for column in rest)))
    assert sorted(played) == list(range(len(played)))
    for n, steps in played.items():
        assert steps == episode(single, 9, int(n))[: len(steps)]


@pytest.mark.parametrize(("env_id", "keys"), CELLS[:3])
def test_the_form_for_stable_baselines_restarts_in_the_same_step(env_id, keys):
    single, cells = gymnasium.make(env_id, **keys), make_vec_env(env_id, 1, **keys)
    cells.seed(9)
    observations = cells.reset()
    for n in range(2):
        steps = episode(single, 9, n)
        for step in range(1, len(steps)):
            assert observations[0].tolist() == steps[step - 1][0]
            observations, _, ended, (info,) = cells.step(np.array([action_at(single.unwrapped, n, step)]))
            assert ended[0] == (step == len(steps) - 1)
        assert (info["terminal_observation"].tolist(), info["TimeLimit.truncated"]) == (steps[-1][0], steps[-1][3])
        assert info["episode"]["r"] == pytest.approx(sum(reward for _, reward, *_ in steps), rel=1e-4)


def test_a_seed_comes_from_reset_then_from_the_keys_and_else_by_chance():
    def start(seed=None, **keys):
        return gymnasium.make(BEAM, traffic={"sectorRates": [500] * 12}, **keys).reset(seed=seed)[0].tolist()

    assert start(3) == gymnasium.make(BEAM, traffic={"sectorRates": [500] * 12}, seed=3).reset()[0].tolist()
    assert start() != start()


def test_keys_change_a_preset_one_at_a_time():
    env = gymnasium.make(BEAM, scenario="beam-moving-hotspot", traffic={"arrivalRate": 1})
    assert len(episode(env, 1, 0)) == 61


def test_a_copy_has_cells_of_its_own():
    env = rachlab.BeamEnv()
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    with pytest.raises(ResetNeeded):
        twin.step(0)
    twin.reset(seed=1)
    assert twin.step(0)[1:] == env.step(0)[1:]


@pytest.mark.parametrize("action", [-1, 3, 0.5, 2**32, float("nan"), "a", None, [0, 1]])
def test_a_bad_action_is_refused_and_loses_nothing(action):
    env, other = rachlab.BeamEnv(), rachlab.BeamEnv()
    env.reset(seed=1)
    other.reset(seed=1)
    with pytest.raises(ValueError, match="the action is"):
        env.step(action)
    assert env.step(np.int8(1))[1:] == other.step(np.array(1))[1:]


@pytest.mark.parametrize(
    ("env_id", "keys", "message"),
    [
        (BEAM, {"stopBaclog": 1}, 'Did you mean "stopBacklog"'),
        (BEAM, {"layoutsDeg": [[30, 0]]}, "^layoutsDeg"),
        (BEAM, {"scenario": "rach-compare"}, '^model: is "rach"'),
        (BEAM, {"scenario": "beam-table3"}, "^sweep: gives several points"),
        (BEAM, {"num_envs": 0}, "num_envs is 0"),
        (ACCESS, {"traffic": {"devices": -1}}, "^traffic.devices: "),
        (ACCESS, {"backoffsMs": [7]}, "^backoffsMs: has a backoff of 7 ms"),
        (ACCESS, {"updateMs": 81}, "^updateMs: is 81"),
    ],
)
def test_bad_keys_are_named(env_id, keys, message):
    with pytest.raises(ValueError, match=message):
        gymnasium.make_vec(env_id, **keys)


def test_a_step_needs_an_episode_and_an_action_for_each_cell():
    env, cells = rachlab.BeamEnv(maxSlots=1), rachlab.BeamVectorEnv(2)
    episode(env, 1, 0)
    for step in (lambda: env.step(0), lambda: cells.step([0, 0])):
        with pytest.raises(ResetNeeded):
            step()
    cells.reset()
    with pytest.raises(ValueError, match=r"must have \(2,\)"):
        cells.step([0])


def test_a_misspelt_option_and_a_limit_on_scored_steps_are_refused():
    with pytest.raises(ValueError, match="replicaton"):
        gymnasium.make("rachlab/Beam-v0").reset(options={"replicaton": 3})
    with pytest.raises(ValueError, match="cuts episodes short"):
        rachlab.score(lambda _: 0, gymnasium.make("rachlab/Beam-v0", max_episode_steps=3))
