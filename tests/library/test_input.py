"""Bad input gets an error that names its cause, and odd but valid input is accepted."""

from math import inf, nan

import pytest

import ai.reinforcement as rl

from .problems import LEARNERS, players


def one_action(outcomes):
    return rl.MDPFromMapping({"here": {"act": outcomes}, "x": {}, "y": {}, "z": {}})


@pytest.mark.parametrize("probabilities", [(0.7, 0.2, 0.1), (0.3333333333,) * 3])
def test_rounded_probabilities_are_accepted(probabilities):
    mdp = one_action({to: (p, 3) for to, p in zip("xyz", probabilities, strict=True)})
    assert rl.value_iteration(mdp).values["here"] == pytest.approx(3, abs=1e-12)


@pytest.mark.parametrize(
    ("outcomes", "value"),
    [
        ({"x": (0.9, 0), "y": (0.9, 0)}, "1.8"),
        ({"x": (1.5, 0), "y": (-0.5, 0)}, "-0.5"),
        ({"x": (nan, 0)}, "nan"),
        ({"x": (1, nan)}, "nan"),
        ({"x": (1, -inf)}, "-inf"),
        ({}, "no outcome"),
        ({"x": 1}, "must be"),
        ({"x": ("1", 0)}, "must be"),
        ({"nowhere": (1, 0)}, "'nowhere' is not a state.*end state.*{}"),
    ],
)
def test_a_bad_action_is_named(outcomes, value):
    with pytest.raises(ValueError, match=f"state 'here', action 'act'.*{value}"):
        one_action(outcomes)


def test_an_mdp_of_the_users_own_class_is_checked_too():
    class Leaky(rl.MDPMagicTram):
        def outcomes_from_state_and_action(self, state, action):
            return {state + 1: (0.5, -1)}

    for use in rl.EnvironmentFromMDP, rl.value_iteration:
        with pytest.raises(ValueError, match=r"state 2.*0\.5"):
            use(Leaky(2, 5))


@pytest.mark.parametrize(
    "argument",
    [
        {"discount": 1.5},
        {"discount": nan},
        {"learning_rate": 0},
        {"learning_rate": 1.1},
        {"nb_episodes_per_state": -1},
        {"nb_episodes_per_state": 2.5},
        {"max_steps": 0},
        {"starts": ["atlantis"]},
        {"starts": []},
        {"initial_quality": inf},
        {"epsilon": 0.3},
    ],
    ids=str,
)
def test_a_bad_argument_is_named(argument):
    with pytest.raises(ValueError, match=next(iter(argument))):
        rl.qlearning_with_update(*players(rl.MDPGame()), **argument)


@pytest.mark.parametrize("learner", LEARNERS)
def test_an_unknown_start_is_named(learner):
    environment, _, policy = players(rl.MDPGame())
    with pytest.raises(ValueError, match=r"state_.*'atlantis'"):
        learner(environment, "atlantis", policy)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: rl.EpsilonGreedyPolicy({}, 1.2), "epsilon"),
        (lambda: rl.value_iteration(rl.MDPGame(), 1.5), "discount"),
        (lambda: rl.value_iteration(rl.MDPGame(), tolerance=0), "tolerance"),
        (lambda: rl.evaluate_policy(rl.MDPGame(), rl.RandomPolicy(), -1), "discount"),
        (lambda: rl.MDPMagicTram(5, 2), "end"),
        (lambda: rl.MDPSwampIsle(2), "fail_probability"),
        (lambda: rl.Decay(0.5, halfway=0), "halfway"),
        (lambda: rl.n_step_sarsa(*players(rl.MDPGame()), n=0), "n must"),
        (lambda: rl.sarsa_lambda(*players(rl.MDPGame()), lambda_=2), "lambda_"),
    ],
)
def test_other_bad_arguments_are_named(call, name):
    with pytest.raises(ValueError, match=name):
        call()


@pytest.mark.parametrize("mapping", [{"in": "fly"}, {}])
def test_a_policy_that_cannot_play_names_the_state(mapping):
    environment = rl.EnvironmentFromMDP(rl.MDPGame())
    with pytest.raises(ValueError, match="'in'"):
        rl.sarsa(environment, "in", rl.PolicyFromMapping(mapping))
    with pytest.raises(ValueError, match="'in'"):
        rl.evaluate_policy(rl.MDPGame(), rl.PolicyFromMapping(mapping))


def test_the_wrong_kind_of_object_gets_advice():
    game = rl.MDPGame()
    with pytest.raises(TypeError, match="EnvironmentFromMDP"):
        rl.sarsa(game, "in", rl.RandomPolicy())
    with pytest.raises(TypeError, match="EpsilonGreedyPolicy"):
        rl.qlearning_with_update(rl.EnvironmentFromMDP(game), "in", rl.RandomPolicy())
    with pytest.raises(TypeError, match="MDPFromMapping"):
        rl.value_iteration({"end": {}})


@pytest.mark.parametrize(
    ("function", "keyword", "meant"),
    [
        (rl.qlearning, "gamma", "discount"),
        (rl.sarsa_with_update, "alpha", "learning_rate"),
        (rl.dyna_q, "max_step", "max_steps"),
        (rl.value_iteration, "gamma", "discount"),
    ],
)
def test_an_unknown_keyword_gets_a_suggestion(function, keyword, meant):
    with pytest.raises(TypeError, match=f"^{function.__name__} .*{keyword}.* Did you mean {meant}"):
        function(None, None, None, **{keyword: 0.9})
