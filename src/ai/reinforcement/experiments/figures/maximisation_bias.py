"""Maximisation bias (example 6.7): Q-learning is lured by the best of ten noisy, losing bets."""

from statistics import NormalDist

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import ai.reinforcement as rl
from ai.reinforcement.experiments.figures.book import course_epsilon, play_many

NB_EPISODES, NB_BETS, NB_PAYOFFS = 300, 10, 50
LEARNERS = {"Q-learning": rl.qlearning_with_update, "double Q-learning": rl.double_qlearning}

# A table has one reward for each next state, so the normal law becomes 50 equally likely ends.
PAYOFFS = [NormalDist(-0.1, 1).inv_cdf((end + 0.5) / NB_PAYOFFS) for end in range(NB_PAYOFFS)]
BET = {end: (1 / NB_PAYOFFS, payoff) for end, payoff in enumerate(PAYOFFS)}
MAPPING: rl.MDPMapping = {
    "A": {"left": {"B": (1, 0)}, "right": {0: (1, 0)}},
    "B": dict.fromkeys(range(NB_BETS), BET),
    **{end: {} for end in BET},
}

Result = dict[str, NDArray[np.float64]]  # for each episode, the share of the runs that go left


def run(nb_runs: int = 1_000) -> Result:
    mdp, shares = rl.MDPFromMapping(MAPPING), {}
    for name, learner in LEARNERS.items():
        runs = play_many(learner, mdp, NB_EPISODES, nb_runs, learning_rate=0.1)
        shares[name] = (runs.lengths == 2).mean(axis=0)
    return shares


def draw(shares: Result) -> Figure:
    figure, (ax,) = rl.new_figure(panel=(7.5, 4.5))
    for style, (name, share) in enumerate(shares.items()):
        rl.plot_band(range(1, NB_EPISODES + 1), [100 * share], ax, label=name, style=style)
    ax.axhline(100 * course_epsilon(0.1, 2), color="grey", linestyle=":", label="optimal")
    ax.set(xlabel="episodes", ylabel="% of the runs that go left", ylim=(0, 100))
    ax.set_title("Maximisation bias: going left loses 0.1 on average")
    ax.legend()
    return figure
