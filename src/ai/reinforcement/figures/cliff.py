"""Cliff walking (example 6.6): Q-learning finds the shortest path, and SARSA the safer one."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import ai.reinforcement as rl
from ai.reinforcement.figures.book import greedy_path, play

GRID = rl.MDPCliff()
LEARNERS = {"SARSA": rl.sarsa_with_update, "Q-learning": rl.qlearning_with_update}


class Walker(NamedTuple):
    returns: NDArray[np.float64]  # of each episode of each run
    qualities: rl.QualitiesMapping[Any]  # averaged over the runs


def run(nb_runs: int = 200, compiled: bool = True) -> dict[str, Walker]:
    walkers = {}
    for name, learner in LEARNERS.items():
        runs = [
            play(learner, GRID, 500, seed, learning_rate=0.5, compiled=compiled)
            for seed in range(nb_runs)
        ]
        mean = {pair: sum(q.get(pair, 0) for q, _ in runs) / nb_runs for pair in runs[0][0]}
        walkers[name] = Walker(np.array([history.returns for _, history in runs]), mean)
    return walkers


def draw(walkers: dict[str, Walker]) -> Figure:
    figure, (curves, *maps) = rl.new_figure(3, 1, (8.5, 3.1))
    for style, ((name, walker), ax) in enumerate(zip(walkers.items(), maps, strict=True)):
        rl.plot_band(range(1, 501), [walker.returns.mean(axis=0)], curves, label=name, style=style)
        path = greedy_path(GRID, walker.qualities)
        rows, columns = zip(*path, strict=True)
        rl.plot_values(GRID, walker.qualities, ax).plot(
            columns, rows, color="#D55E00", linewidth=3, alpha=0.7
        )
        ax.set_title(f"{name}: the greedy path takes {len(path) - 1} steps")
    curves.set(xlabel="episodes", ylabel="sum of rewards", ylim=(-100, 0))
    curves.set_title("Cliff walking: SARSA earns more while it explores")
    curves.legend()
    return figure
