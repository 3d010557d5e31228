"""The windy gridworld (example 6.5): SARSA's episodes get shorter and shorter."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import ai.reinforcement as rl
from ai.reinforcement.figures.book import greedy_path, play

GRID = rl.MDPWindy()


class Result(NamedTuple):
    lengths: NDArray[np.float64]  # of each episode
    qualities: rl.QualitiesMapping[Any]


def run(seed: int = 0) -> Result:
    qualities, history = play(rl.sarsa_with_update, GRID, 300, seed, learning_rate=0.5)
    return Result(history.lengths, qualities)


def draw(result: Result) -> Figure:
    figure, (left, right) = rl.new_figure(1, 2, (6.2, 4.6))
    left.plot(result.lengths.cumsum(), np.arange(1, len(result.lengths) + 1))
    left.set(xlabel="steps", ylabel="episodes completed", title="SARSA on the windy gridworld")
    path = greedy_path(GRID, result.qualities)
    rl.plot_values(GRID, result.qualities, right)
    rows, columns = zip(*path, strict=True)
    right.plot(columns, rows, color="#D55E00", linewidth=3, alpha=0.8)
    right.set_title(f"Learned values, and the greedy path of {len(path) - 1} steps")
    return figure
