"""Each figure of the book shows its lesson."""

import pytest

from ai.reinforcement import best_actions
from ai.reinforcement.experiments.figures import (
    cliff,
    dyna_maze,
    gambler,
    maximisation_bias,
    random_walk,
    windy,
)
from ai.reinforcement.experiments.figures.book import course_epsilon, greedy_path
from ai.reinforcement.experiments.figures.catalogue import NAMES


def test_the_books_epsilon():
    # In the book, the greedy one of 4 actions has 0.9 + 0.1 / 4.
    assert 1 - course_epsilon(0.1, 4) == pytest.approx(0.925)


def test_the_gambler_bets_boldly():
    solution = gambler.run().solution
    bold = [0.4 * 0.4, 0.4, 0.4 + 0.6 * 0.4]
    assert [solution.values[capital] for capital in (25, 50, 75)] == pytest.approx(bold)
    stakes = best_actions(solution.qualities)
    assert (stakes[50], stakes[51]) == ([50], [1, 49])


def test_temporal_difference_beats_monte_carlo_on_the_random_walk():
    errors = {key: runs[:, 50:].mean() for key, runs in random_walk.run(nb_runs=15).items()}
    for step_size in random_walk.STEP_SIZES:
        assert errors["TD", step_size] < errors["Monte Carlo", step_size]


def test_sarsa_crosses_the_windy_grid_ever_faster():
    runs = windy.run(nb_runs=8)
    assert runs.lengths[:, :10].mean() > 100
    assert 15 < runs.lengths[:, -50:].mean() < 25


def test_qlearning_takes_the_edge_of_the_cliff_and_sarsa_earns_more():
    result = cliff.run(nb_runs=8, compiled=False)
    lengths = {
        name: len(greedy_path(cliff.GRID, runs.qualities)) - 1 for name, runs in result.items()
    }
    assert lengths == {"Q-learning": 13, "SARSA": 17}
    assert (
        result["SARSA"].returns[:, 100:].mean() > result["Q-learning"].returns[:, 100:].mean() + 10
    )


def test_double_qlearning_is_not_lured_left():
    shares = maximisation_bias.run(nb_runs=100)
    assert shares["Q-learning"][15:40].mean() > 0.8
    assert shares["double Q-learning"][15:40].mean() < 0.35


def test_planning_saves_real_steps():
    lengths = {
        n: runs[:, 2:10].mean() for n, runs in dyna_maze.run(nb_runs=3, compiled=False).items()
    }
    assert lengths[0] > 100 > lengths[5]
    assert 14 <= lengths[50] < 20


@pytest.mark.thorough
@pytest.mark.parametrize("name", NAMES)
def test_the_command_draws_it(ai_rl, tmp_path, name):
    assert ai_rl("figure", name) == (0, f"Wrote {name}.png\n")
    assert (tmp_path / f"{name}.png").stat().st_size > 20_000
