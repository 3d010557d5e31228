"""The learners reach the exact answers, and the identities between them hold."""

from statistics import fmean

import pytest

import ai.reinforcement as rl

from .problems import CHAIN, for_random_seeds, players, random_mapping

PLAIN = {"compiled": False}


def at_random(mdp):
    return rl.EnvironmentFromMDP(mdp, seed=0), mdp.start, rl.RandomPolicy(seed=0)


def test_the_dice_game():
    game = rl.MDPGame()
    assert rl.model_free_Monte_Carlo(*at_random(game))["in", "stay"] == pytest.approx(11.5, abs=0.7)
    qualities, mapping = rl.qlearning(*at_random(game))
    assert (qualities["in", "quit"], mapping) == (10, {"in": "stay"})


def test_the_magic_tram():
    tram = rl.MDPMagicTram(2, 13)
    assert rl.model_based_Monte_Carlo(*at_random(tram))[6]["tram"][6] == pytest.approx(
        (0.2, -2), abs=0.04
    )
    assert rl.model_free_Monte_Carlo(*at_random(tram))[2, "walk"] == pytest.approx(-9.1064, abs=0.4)
    assert rl.sarsa(*at_random(tram))[6, "tram"] == pytest.approx(-3.8889, abs=0.3)
    assert rl.qlearning(*at_random(tram))[1] == rl.value_iteration(tram).policy_mapping


@pytest.mark.parametrize(("rate", "rounds", "value"), [(0.2, 100, -24), (None, 1_000, -12)])
def test_the_swamp_isle(rate, rounds, value):
    qualities = rl.qlearning_with_update(
        *players(rl.MDPSwampIsle(), epsilon=0.1), 1.0, rounds, rate
    )
    assert max(qualities[(0, 0), action] for action in "SE") == pytest.approx(value, abs=0.8)


@pytest.mark.parametrize(
    ("learner", "setting", "twin"),
    [
        (rl.n_step_sarsa, {"n": 1}, rl.sarsa_with_update),
        (rl.sarsa_lambda, {"lambda_": 0}, rl.sarsa_with_update),
        (rl.dyna_q, {"nb_planning_steps": 0}, rl.qlearning_with_update),
    ],
)
@for_random_seeds(10)
def test_identities(learner, setting, twin, seed):
    mapping, arguments = random_mapping(seed), (0.9, 10, [None, 0.3][seed % 2])
    assert learner(*players(mapping, seed), *arguments, **setting) == twin(
        *players(mapping, seed), *arguments
    )


def test_traces_by_hand():
    # The surprises are 1, 2 and 4. Each earlier pair gets gamma * lambda = 1/4 as much.
    qualities = rl.sarsa_lambda(*players(CHAIN), 0.5, 1, 0.5, lambda_=0.5)
    assert list(qualities.values()) == [(1 + 2 / 4 + 4 / 16) / 2, (2 + 4 / 4) / 2, 4 / 2]


def test_double_qlearning_updates_one_table_and_returns_the_mean():
    assert list(rl.double_qlearning(*players(CHAIN), 1.0, 1, 1).values()) == [0.5, 1, 2]


def test_planning_spreads_one_episode_to_the_start():
    assert rl.dyna_q(*players(CHAIN), 1.0, 1, 1, nb_planning_steps=100)["a", "go"] == 7


def distance(first, second):
    return fmean(abs(first[pair] - quality) for pair, quality in second.items())


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.thorough) for n in (1, 2, 3))]
)
@pytest.mark.parametrize(
    ("learner", "on_policy"),
    [
        (rl.monte_carlo_control, True),
        (rl.sarsa_with_update, True),
        (rl.expected_sarsa, True),
        (rl.n_step_sarsa, True),
        (rl.sarsa_lambda, True),
        (rl.qlearning_with_update, False),
        (rl.double_qlearning, False),
        (rl.dyna_q, False),
    ],
)
def test_convergence_with_decaying_steps(learner, on_policy, seed):
    is_dyna = learner is rl.dyna_q
    shape = {"outcomes": (1, 1), "leak": 0} if is_dyna else {"outcomes": (1, 2), "leak": 0.25}
    mdp = rl.MDPFromMapping(
        random_mapping(seed, 3, actions=(2, 2), rewards=(-3, -1, 2, 4), **shape)
    )
    optimal = rl.value_iteration(mdp, 0.8).qualities
    exploring = rl.best_epsilon_greedy(mdp, 0.35, 0.8).qualities
    options = {"starts": [0, 1, 2], **PLAIN, **({"max_steps": 10} if is_dyna else {})}
    arguments = 0.8, 200 if is_dyna else 6_000, rl.Decay(1, 0, halfway=30 if is_dyna else 4)
    learned = learner(*players(mdp, seed, epsilon=0.35), *arguments, **options)
    right, other = (exploring, optimal) if on_policy else (optimal, exploring)
    assert distance(learned, right) < (1e-3 if is_dyna else 0.12)
    assert distance(learned, right) < distance(learned, other)
