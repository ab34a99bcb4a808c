import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rachlab
from rachlab._engine import engine

ENDLESS = "rachlab.run('beam-compare', set={'replications': 10**9}, workers=WORKERS, progress=started)"
PRELUDE = """
import time, rachlab
from rachlab._engine import engine
told = False
def started(share):
    global told
    if share > 0 and not told:
        told = True
        print(engine().process.pid, flush=True)
"""


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def assert_ends(pid):
    deadline = time.monotonic() + 30
    while is_running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def first_step(env):
    env.reset(seed=1)
    return env.step(0)[1]


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_study_and_spares_the_environments(program, workers):
    process = program(f"""{PRELUDE}
WORKERS = {workers}
env = rachlab.BeamEnv()
env.reset()
try:
    {ENDLESS}
except KeyboardInterrupt:
    print(env.step(0)[-1]["slot"], rachlab.run("beam-compare", set=["replications=2"]).rows[0]["scheme"])
""")
    pid = int(process.stdout.readline())
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == ("1 static\n", "")
    assert not is_running(pid)


def test_interrupts_at_any_moment_never_mix_up_the_answers(program):
    process = program("""
        import random, signal, rachlab
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        cells, env = rachlab.BeamVectorEnv(1500, traffic={"arrivalRate": 5}), rachlab.BeamEnv()
        cells.reset()
        random.seed(1)
        for n in range(300):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 3e-3))
                while True:
                    cells.step([0] * 1500) if n % 2 else env.reset()
            except KeyboardInterrupt:
                assert env.reset(options={"replication": n})[1]["replication"] == n
    """)
    assert process.communicate(timeout=60) == ("", "")


@pytest.mark.parametrize("work", [ENDLESS, "rachlab.BeamEnv().reset(); started(1); time.sleep(100)"])
def test_the_engine_ends_when_python_is_killed(program, work):
    process = program(f"{PRELUDE}\nWORKERS = 2\n{work}")
    pid = int(process.stdout.readline())
    process.kill()
    assert_ends(pid)


def test_an_engine_that_dies_gives_an_error_and_is_replaced():
    env = rachlab.BeamEnv()
    reward = first_step(env)
    with pytest.raises(rachlab.EngineError, match="killed by signal 9"):
        rachlab.run("beam-compare", set={"replications": 10**9}, progress=lambda _: engine().process.kill())
    with pytest.raises(rachlab.EngineError, match="reset it"):
        env.step(0)
    assert first_step(env) == reward


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_get_engines_of_their_own(program, method):
    process = program(f"""
        import multiprocessing, gymnasium, rachlab
        from rachlab._engine import engine

        def play(seed=1):
            env.reset(seed=seed)
            return engine().process.pid, env.step(0)[1]

        env = rachlab.BeamEnv()
        if __name__ == "__main__":
            pid, reward = play()
            with multiprocessing.get_context("{method}").Pool(1) as pool:
                other, same = pool.apply(play)
            assert other != pid and same == reward and env.step(0)[-1]["slot"] == 2
            cells = gymnasium.make_vec(
                "rachlab/Beam-v0", 2, vectorization_mode="async", vector_kwargs={{"context": "{method}"}}
            )
            cells.reset(seed=1)
            assert cells.step([0, 0])[1][0] == reward
            cells.close()
            print(other)
    """)
    output, errors = process.communicate(timeout=120)
    assert errors == ""
    assert_ends(int(output))


def test_threads_share_the_one_engine():
    envs = [rachlab.BeamEnv(traffic={"arrivalRate": 50 * n}) for n in range(1, 5)]
    with ThreadPoolExecutor(4) as pool:
        rewards = list(pool.map(lambda env: {first_step(env) for _ in range(300)}, envs))
    assert rewards == [{first_step(env)} for env in envs]
    assert {env.cells.engine for env in envs} == {engine()}


@pytest.mark.parametrize(("script", "message"), [(None, "node was not found"), ("echo v18.19.0", "'v18.19.0'")])
def test_a_missing_or_old_node_is_named(program, tmp_path, script, message):
    if script:
        Path("node").write_text(f"#!/bin/sh\n{script}\n")
        Path("node").chmod(0o755)
    process = program("import rachlab; rachlab.run('beam-compare')", PATH=str(tmp_path))
    last = process.communicate(timeout=60)[1].splitlines()[-1]
    assert message in last
    assert "needs Node 20 or later" in last


@pytest.mark.parametrize("progress", [True, None])
def test_a_bar_shows_when_asked_for_but_not_in_a_log(capsys, progress):
    def slow(_):
        time.sleep(0.02)
        return 0

    rachlab.score(slow, rachlab.BeamEnv(maxSlots=1), schemes={}, replications=50, progress=progress)
    assert ("%|" in capsys.readouterr().err) == bool(progress)
