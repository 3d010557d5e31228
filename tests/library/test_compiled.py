"""Compiled runs equal plain ones, bit for bit."""

import _thread
import shutil
import signal
import threading
from pathlib import Path

import pytest

import ai.reinforcement as rl
from ai.reinforcement._fast import driver
from ai.reinforcement._fast.compiled import cache
from ai.reinforcement.learners.qlearning_with_update import QLearningWithUpdate

from .problems import (
    CIRCLE,
    COURSE,
    LEARNERS,
    MONTE_CARLO,
    for_random_seeds,
    players,
    random_mapping,
)

pytestmark = pytest.mark.skipif(not cache.can_compile(), reason="needs the fast extra")
thorough = pytest.mark.thorough
ALWAYS_TESTED = rl.model_free_Monte_Carlo, rl.sarsa, rl.qlearning_with_update


@pytest.mark.parametrize(
    "learner",
    [each if each in ALWAYS_TESTED else pytest.param(each, marks=thorough) for each in LEARNERS],
)
@for_random_seeds(40)
def test_compiled_equals_plain(learner, seed):
    def everything(compiled):
        environment, start, policy = players(random_mapping(seed, nb_states=1 + seed % 8), seed)
        if learner in COURSE[:4] and seed % 2:
            policy = rl.RandomPolicy(seed=seed)
        options = {"nb_episodes_per_state": 30, "history": rl.History([3])}
        if learner is not rl.model_based_Monte_Carlo:
            rate = [None, 1, 0.3, rl.Decay(0.9, 0.1, 7)][seed % 4]
            options |= {"discount": 0.9, "learning_rate": rate, "initial_quality": seed % 3}
        if learner not in MONTE_CARLO and seed % 5 == 0:
            options |= {"max_steps": 2, "starts": [0, 0]}
        if learner not in COURSE[:4] and seed % 7 < 3:
            options["epsilon"] = rl.Decay(0.9, 0.05, 4)
        seen = [learner(environment, start, policy, compiled=compiled, **options)]
        history = options["history"]
        seen += [history.estimates, history.returns.tolist(), history.lengths.tolist()]
        seen += [getattr(policy, "policy_mapping", None), getattr(policy, "epsilon", None)]
        seen += environment.yield_frame_in_episode(start, policy)
        return repr([*seen, learner(environment, start, policy, compiled=False, **options)])

    assert everything(compiled=True) == everything(compiled=False)
    assert learner.__module__ not in {agent.__module__ for agent in cache._given_up}


def test_a_long_run_compiles_by_itself_and_leaves_no_trace_of_its_plain_start(monkeypatch):
    compiled = rl.qlearning_with_update(*players(rl.MDPSwampIsle(0.1)), 1.0, 2_000, compiled=True)
    ready = cache._compiled[QLearningWithUpdate]
    monkeypatch.setattr(
        "ai.reinforcement._fast.compiled.compiler.compile_loop", lambda *_: ready[:2]
    )
    monkeypatch.setattr(cache, "_compiled", {})
    monkeypatch.setattr(driver, "TRIAL_SECONDS", 0.0001)
    monkeypatch.setattr(driver, "LONG_SECONDS", 0.0001)
    assert rl.qlearning_with_update(*players(rl.MDPSwampIsle(0.1)), 1.0, 2_000) == compiled
    assert cache.is_compiled(QLearningWithUpdate)


def test_errors_come_through_when_compiled():
    with pytest.raises(rl.EndlessEpisodeError, match="'a'"):
        rl.model_free_Monte_Carlo(*players(CIRCLE), compiled=True)
    environment, start, _ = players(CIRCLE)
    with pytest.raises(ValueError, match="no action for state 'b'"):
        rl.sarsa(environment, start, rl.PolicyFromMapping({"a": "go"}), compiled=True)


def test_ctrl_c_stops_a_compiled_run_and_keeps_the_policy(request):
    # A shell starts its background jobs deaf to Ctrl-C.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    rl.qlearning_with_update(*players(rl.MDPGame()), compiled=True)
    environment, start, policy = players(CIRCLE)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        rl.qlearning_with_update(environment, start, policy, 0.5, 1, max_steps=10**15)
    assert policy.policy_mapping == {"a": "go", "b": "go"}


RUN = """
import ai.reinforcement as rl
environment = rl.EnvironmentFromMDP(rl.MDPGame())
print(rl.sarsa(environment, "in", rl.PolicyFromMapping({"in": "quit"}), compiled=True))
"""


@thorough
def test_the_cache_is_used_and_never_runs_a_stale_rule(python, tmp_path):
    package = tmp_path / "ai" / "reinforcement"
    shutil.copytree(Path(rl.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    settings = {"NUMBA_DEBUG_CACHE": "1", "PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": ""}

    def edit(name, old, new):
        (package / name).write_text((package / name).read_text("utf-8").replace(old, new), "utf-8")

    assert "data saved" in python("-c", RUN, **settings).stdout
    again = python("-c", RUN, **settings).stdout
    assert "data loaded" in again
    assert again.endswith("10.0}\n")
    edit("learners/sarsa.py", "target = reward +", "target = 2 * reward +")
    assert python("-c", RUN, **settings).stdout.endswith("20.0}\n")
    edit("learners/agent.py", "(target - row[action])", "(target + 1 - row[action])")
    assert python("-c", RUN, **settings).stdout.endswith("21.0}\n")


@thorough
def test_it_compiles_where_no_folder_is_writable(python):
    read_only = "import os\ndef refuse(*_, **__): raise PermissionError\nos.makedirs = refuse\n"
    result = python(
        "-c", read_only + RUN + "import sys; print('numba' in sys.modules)", NUMBA_DEBUG_CACHE="1"
    )
    assert result.stdout == "{('in', 'quit'): 10.0}\nTrue\n"


@pytest.mark.parametrize("state", ["broken", "disabled"])
def test_a_numba_that_cannot_work_means_plain_python(python, tmp_path, state):
    if state == "broken":
        (tmp_path / "numba.py").write_text("raise SystemError('bad\\nbuild')", encoding="utf-8")
    result = python("-c", RUN, NUMBA_DISABLE_JIT="1")
    assert result.stdout == "{('in', 'quit'): 10.0}\n"
    assert len(result.stderr.splitlines()) == (state == "broken")
