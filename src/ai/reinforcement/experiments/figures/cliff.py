"""Cliff walking (example 6.6): Q-learning finds the shortest path, and SARSA the safer one."""

from matplotlib.figure import Figure

import ai.reinforcement as rl
from ai.reinforcement.experiments.figures.book import Runs, draw_greedy_path, play_many

GRID = rl.MDPCliff()
NB_EPISODES = 500
LEARNERS = {"SARSA": rl.sarsa_with_update, "Q-learning": rl.qlearning_with_update}


def run(nb_runs: int = 200, compiled: bool = True) -> dict[str, Runs]:
    return {
        name: play_many(learner, GRID, NB_EPISODES, nb_runs, learning_rate=0.5, compiled=compiled)
        for name, learner in LEARNERS.items()
    }


def draw(result: dict[str, Runs]) -> Figure:
    figure, (curves, *maps) = rl.new_figure(3, 1, (8.5, 3.1))
    for style, (name, runs) in enumerate(result.items()):
        means = [runs.returns.mean(axis=0)]
        rl.plot_band(range(1, NB_EPISODES + 1), means, curves, label=name, style=style)
        draw_greedy_path(GRID, runs.qualities, maps[style], name)
    curves.set(xlabel="episodes", ylabel="sum of rewards", ylim=(-100, 0))
    curves.set_title("Cliff walking: SARSA earns more while it explores")
    curves.legend()
    return figure
