"""What every learner gets from the training loop."""

import copy
import pickle
import sys
import tracemalloc
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import ai.reinforcement as rl

from .problems import (
    CHAIN,
    CIRCLE,
    LEARNERS,
    MONTE_CARLO,
    for_random_seeds,
    players,
    random_mapping,
)


class ThroughMethods(rl.EnvironmentFromMDP):
    def outcome_from_state_and_action(self, state, action):
        return super().outcome_from_state_and_action(state, action)


@pytest.mark.parametrize("learner", LEARNERS)
@for_random_seeds(6)
def test_tables_and_methods_give_the_same_results(learner, seed):
    environment, start, policy = players(random_mapping(seed), seed)
    _, _, twin_policy = players(random_mapping(seed), seed)
    twin = ThroughMethods(environment.mdp, seed=seed)
    options = {} if learner in MONTE_CARLO else {"max_steps": 3, "initial_quality": 1}
    for _ in range(2):
        result = learner(environment, start, policy, nb_episodes_per_state=8, **options)
        assert result == learner(twin, start, twin_policy, nb_episodes_per_state=8, **options)
        assert policy.policy_mapping == twin_policy.policy_mapping


def test_a_round_starts_from_the_states_known_when_it_begins():
    history = rl.History()
    rl.sarsa(*players(CHAIN), 1.0, 3, history=history)
    assert history.nb_steps == 3 + 2 * (3 + 2 + 1)
    assert history.returns.tolist() == [7, 7, 7]
    assert history.lengths.tolist() == [3, 3, 3]


def test_starts_replace_the_known_states():
    qualities = rl.sarsa(*players(CHAIN), 1.0, 2, starts=["b", "end"])
    assert qualities == {("b", "go"): (2 + 6) / 2, ("c", "go"): 4}


@pytest.mark.parametrize("learner", [rl.sarsa, rl.qlearning_with_update, rl.n_step_sarsa])
def test_a_cut_is_not_an_end(learner):
    options = {"learning_rate": 1, "max_steps": 1, "starts": ["c", "b", "a"]}
    assert learner(*players(CHAIN), 1.0, 1, **options) == {
        ("c", "go"): 4,
        ("b", "go"): 6,
        ("a", "go"): 7,
    }


def test_monte_carlo_refuses_a_cut_episode():
    with pytest.raises(rl.CutEpisodeError, match="whole episodes"):
        rl.monte_carlo_control(*players(CHAIN), max_steps=2)


def test_nothing_is_learned_from_an_end_state_or_from_no_round():
    environment, start, policy = players(CHAIN)
    assert rl.qlearning(environment, "end", policy) == ({}, {})
    assert rl.model_based_Monte_Carlo(environment, "end", policy) == {"end": {}}
    assert rl.sarsa(environment, start, policy, nb_episodes_per_state=0) == {}


def test_an_endless_episode_names_the_states_that_it_circles():
    with pytest.raises(rl.EndlessEpisodeError, match=r"'a', 'b'|'b', 'a'") as error:
        rl.sarsa(*players({"way in": {"go": {"a": (1, 0)}}} | CIRCLE))
    assert "way in" not in str(error.value)


def test_results_are_plain_and_hold_only_what_was_tried():
    environment = rl.EnvironmentFromMDP(rl.MDPMagicTram(2, 4))
    qualities, mapping = rl.qlearning(environment, 2, rl.PolicyFromMapping({2: "walk", 3: "walk"}))
    assert type(qualities) is dict
    assert {type(quality) for quality in qualities.values()} == {float}
    assert qualities.keys() == {(2, "walk"), (3, "walk")}
    assert mapping == {2: "walk", 3: "walk"}


def test_ties_are_broken_by_the_policys_generator_or_else_by_order():
    ties = {"s": {action: {"end": (1, 0)} for action in "xyz"}, "end": {}}
    chosen = set()
    for seed in range(30):
        environment, start, policy = players(ties, seed)
        rl.qlearning_with_update(environment, start, policy, 1.0, 1)
        chosen.add(policy.policy_mapping["s"])
    assert chosen == set("xyz")
    policy = rl.PolicyFromMapping({"s": "z"})
    rl.qlearning_with_update(environment, start, policy, 1.0, 3)
    assert policy.policy_mapping == {"s": "x"}


def test_schedules_and_optimism():
    environment, start, policy = players({"s": {"go": {"end": (1, 8)}}, "end": {}})
    options = {"epsilon": rl.Decay(1, 0, halfway=1), "initial_quality": 16}
    qualities = rl.qlearning_with_update(
        environment, start, policy, 1.0, 2, rl.Decay(0.5, 0, 1), **options
    )
    assert qualities == {("s", "go"): 12 + 0.25 * (8 - 12)}
    assert policy.epsilon == 0.5


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_history_holds_what_shorter_runs_return(learner):
    history, mapping = rl.History([2, 5, 99]), random_mapping(1)
    result = learner(*players(mapping), nb_episodes_per_state=5, history=history)
    assert history.rounds == [2, 5]
    assert history.estimates == [learner(*players(mapping), nb_episodes_per_state=2), result]


def test_the_errors_of_a_history():
    history = rl.History([0, 1])
    rl.sarsa(*players(CHAIN), 1.0, 1, history=history)
    target = {("a", "go"): 7.5, ("c", "go"): 4.0, ("far", "go"): 0.5}
    expected = [((7.5**2 + 16 + 0.25) / 3) ** 0.5, ((6.5**2 + 0.25) / 3) ** 0.5]
    assert history.errors(target).tolist() == pytest.approx(expected)


def test_temporal_difference_holds_no_episode():
    tracemalloc.start()
    rl.sarsa(*players(CIRCLE), 0.5, 1, max_steps=30_000, compiled=False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200_000


def test_progress_shows_only_when_asked_outside_a_terminal(capsys):
    rl.sarsa(*players(CHAIN))
    assert capsys.readouterr() == ("", "")
    rl.sarsa(*players(CHAIN), progress=True)
    assert "100%" in capsys.readouterr().err


class TestNothingIsBypassed:
    """`compiled=True` asks for the fastest path, as a huge budget would."""

    def learn(self, environment, policy=None):
        policy = policy or rl.PolicyFromMapping({"in": "stay"})
        return rl.model_free_Monte_Carlo(environment, "in", policy, compiled=True)

    @pytest.fixture
    def environment(self):
        return rl.EnvironmentFromMDP(rl.MDPGame())

    def test_a_patched_instance(self, environment):
        outcomes = cycle([("in", 4.0), ("in", 4.0), ("out", 5.0)])
        environment.outcome_from_state_and_action = lambda state, action: next(outcomes)
        assert self.learn(environment) == {("in", "stay"): 13}

    def test_a_patched_class(self, environment, monkeypatch):
        monkeypatch.setattr(
            rl.EnvironmentFromMDP, "outcome_from_state_and_action", lambda *_: ("out", 7)
        )
        assert self.learn(environment) == {("in", "stay"): 7}

    def test_edited_outcomes(self, environment):
        environment.outcomes_for_choice["in", "stay"].transitions[:] = [0, 1]
        assert self.learn(environment) == {("in", "stay"): 5}

    def test_an_overridden_episode(self):
        class Doubled(rl.EnvironmentFromMDP):
            def yield_frame_in_episode(self, state, policy):
                for frame in super().yield_frame_in_episode(state, policy):
                    yield frame._replace(reward=2 * frame.reward)

        quitting = rl.PolicyFromMapping({"in": "quit"})
        assert self.learn(Doubled(rl.MDPGame()), quitting) == {("in", "quit"): 20}

    def test_an_overridden_policy(self, environment):
        class Quitter(rl.RandomPolicy):
            def action_from_state(self, state, actions):
                return "quit"

        assert self.learn(environment, Quitter()) == {("in", "quit"): 10}
        with pytest.raises(TypeError, match="action_probabilities"):
            rl.evaluate_policy(rl.MDPGame(), Quitter())

    def test_an_overridden_mdp(self):
        class Rigged(rl.MDPGame):
            def outcomes_from_state_and_action(self, state, action):
                return {"out": (1, 3)}

        assert self.learn(rl.EnvironmentFromMDP(Rigged())) == {("in", "stay"): 3}
        assert rl.value_iteration(Rigged()).values["in"] == 3


@pytest.mark.parametrize("learner", [rl.model_based_Monte_Carlo, rl.qlearning])
@pytest.mark.parametrize(
    "how", ["plain", "patched", pytest.param("compiled", marks=pytest.mark.thorough)]
)
def test_a_used_history_pickles_and_copies(learner, how):
    (environment, start, policy), history = players(CHAIN), rl.History([2])
    if how == "patched":
        environment.is_end_state = lambda state: state == "end"
    options = {"nb_episodes_per_state": 2, "history": history, "compiled": how == "compiled"}
    result = learner(environment, start, policy, **options)
    for twin in pickle.loads(pickle.dumps(history)), copy.deepcopy(history):
        assert (twin.estimates, twin.returns.tolist()) == ([result], [7, 7])


def test_numpy_integers_play_as_pythons_do():
    def learned(number):
        mapping = {
            number(0): {
                number(1): {(0, 1): (1, 1)},
                (1,): {number(0): (1, -1)},
                (0, 1): {2: (1, 3)},
            },
            (0, 1): {},
            2: {},
        }
        environment = rl.EnvironmentFromMDP(rl.MDPFromMapping(mapping), seed=number(4))
        policy = rl.EpsilonGreedyPolicy({number(0): number(1)}, 0.5, seed=number(4))
        return rl.sarsa(environment, number(0), policy, 0.9, 20), rl.model_based_Monte_Carlo(
            environment, number(0), policy, 20
        )

    assert learned(np.int64) == learned(int)


def test_qualities_that_overflow_are_an_error():
    mapping = {"a": {"go": {"b": (1, 1e308)}}, "b": {"go": {"end": (1, 1e308)}}, "end": {}}
    with pytest.raises(ValueError, match="rewards are too large"):
        rl.qlearning(*players(mapping), 1.0, 5)


class CyclingGame(rl.EnvironmentFromMDP):
    outcomes = cycle([("in", 4.0), ("in", 4.0), ("out", 5.0)])

    def outcome_from_state_and_action(self, state, action):
        return next(self.outcomes)


@pytest.mark.parametrize("kind", [rl.EnvironmentFromMDP, CyclingGame])
def test_a_short_run_takes_a_path_that_a_student_can_follow(kind):
    learner, given = rl.qlearning, (kind(rl.MDPGame()), "in", rl.RandomPolicy(seed=0))
    called = set()
    sys.setprofile(lambda frame, event, _: event == "call" and called.add(frame.f_code))
    try:
        learner(*given, nb_episodes_per_state=3)
    finally:
        sys.setprofile(None)
    ours = [code for code in called if Path(rl.__file__).parent in Path(code.co_filename).parents]
    assert {"yield_frame_in_episode", "learn"} <= {code.co_name for code in ours}
    assert len(ours) <= 25
    assert len({code.co_filename for code in ours}) <= 10


@pytest.mark.parametrize("learner", LEARNERS)
@for_random_seeds(15)
def test_the_plain_loop_and_the_numbered_loop_agree(learner, seed):
    """The run is handed over before its first round, after a few rounds, or never."""

    def everything(long):
        environment, start, policy = players(random_mapping(seed, nb_states=1 + seed % 8), seed)
        options = {"nb_episodes_per_state": 20, "compiled": False, "progress": long == 0 or None}
        if learner not in MONTE_CARLO and seed % 3 == 0:
            options["max_steps"] = 3
        with patch("ai.reinforcement.learners.training.LONG", long):
            result = learner(environment, start, policy, **options)
        later = list(environment.yield_frame_in_episode(start, policy))
        return repr(result), policy.policy_mapping, later

    assert everything(0) == everything(30) == everything(10**9)


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_starts_may_be_an_iterator(learner):
    def learned(starts):
        return learner(*players(rl.MDPGame()), nb_episodes_per_state=3, starts=starts)

    assert learned(iter(["in"])) == learned(["in"])
