"""The windy gridworld (example 6.5): SARSA's episodes get shorter and shorter."""

from matplotlib.figure import Figure

import ai.reinforcement as rl
from ai.reinforcement.experiments.figures.book import Runs, draw_greedy_path, play_many

GRID = rl.MDPWindy()
NB_EPISODES = 300


def run(nb_runs: int = 20) -> Runs:
    return play_many(rl.sarsa_with_update, GRID, NB_EPISODES, nb_runs, learning_rate=0.5)


def draw(runs: Runs) -> Figure:
    figure, (left, right) = rl.new_figure(1, 2, (6.2, 4.6))
    left.plot(runs.lengths.mean(axis=0).cumsum(), range(1, NB_EPISODES + 1))
    left.set(xlabel="steps", ylabel="episodes completed", title="SARSA on the windy gridworld")
    draw_greedy_path(GRID, runs.qualities, right, "Mean qualities")
    return figure
