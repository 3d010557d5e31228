"""The book's conventions, which differ from the course's."""

from collections.abc import Callable
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ai.reinforcement import (
    EnvironmentFromMDP,
    EpsilonGreedyPolicy,
    History,
    QualitiesMapping,
    TabularMDP,
    best_tried_actions,
    plot_values,
)


class Runs(NamedTuple):
    returns: NDArray[np.float64]  # a row for each run, a column for each episode
    lengths: NDArray[np.float64]
    qualities: QualitiesMapping[Any]  # averaged over the runs


def course_epsilon(book_epsilon: float, nb_actions: int) -> float:
    """The book shares epsilon among all the actions, and the course among the others only."""
    return book_epsilon * (nb_actions - 1) / nb_actions


def _play(
    learner: Callable[..., Any], mdp: TabularMDP, nb_episodes: int, seed: int, **options: Any
) -> tuple[Any, History]:
    """Learn as the book does: from the start state only, and with its epsilon of 0.1."""
    epsilon = course_epsilon(0.1, len(mdp.actions_from_state(mdp.start)))
    history = History()
    qualities = learner(
        EnvironmentFromMDP(mdp, seed=seed),
        mdp.start,
        EpsilonGreedyPolicy({}, epsilon, seed=seed),
        nb_episodes_per_state=nb_episodes,
        starts=[mdp.start],
        history=history,
        **options,
    )
    return qualities, history


def play_many(
    learner: Callable[..., Any], mdp: TabularMDP, nb_episodes: int, nb_runs: int, **options: Any
) -> Runs:
    runs = [_play(learner, mdp, nb_episodes, seed, **options) for seed in range(nb_runs)]
    pairs = dict.fromkeys(pair for qualities, _ in runs for pair in qualities)
    return Runs(
        np.array([history.returns for _, history in runs]),
        np.array([history.lengths for _, history in runs]),
        {
            pair: fmean(qualities[pair] for qualities, _ in runs if pair in qualities)
            for pair in pairs
        },
    )


def draw_greedy_path(mdp: TabularMDP, qualities: Any, ax: Axes, name: str) -> None:
    path = greedy_path(mdp, qualities)
    rows, columns = zip(*path, strict=True)
    plot_values(mdp, qualities, ax).plot(columns, rows, color="#D55E00", linewidth=5, alpha=0.5)
    outcome = "never arrives" if path[-1] in path[:-1] else f"takes {len(path) - 1} steps"
    ax.set_title(f"{name}: the greedy path {outcome}")


def greedy_path(mdp: TabularMDP, qualities: Any) -> list[Any]:
    """Return the states that the greedy policy goes through, until it arrives or repeats itself."""
    mapping, path = best_tried_actions(qualities), [mdp.start]
    while path[-1] in mapping and path[-1] not in path[:-1]:
        (next_state,) = mdp.outcomes_from_state_and_action(path[-1], mapping[path[-1]])
        path.append(next_state)
    return path
