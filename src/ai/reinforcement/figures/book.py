"""The book's conventions, which differ from the course's."""

from collections.abc import Callable
from typing import Any

from ai.reinforcement import (
    EnvironmentFromMDP,
    EpsilonGreedyPolicy,
    History,
    TabularMDP,
    best_tried_actions,
)


def course_epsilon(book_epsilon: float, nb_actions: int) -> float:
    """The book shares epsilon among all the actions, and the course among the others only."""
    return book_epsilon * (nb_actions - 1) / nb_actions


def play(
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


def greedy_path(mdp: TabularMDP, qualities: Any) -> list[Any]:
    """The states that the greedy policy goes through, until it arrives or repeats itself."""
    mapping, path = best_tried_actions(qualities), [mdp.start]
    while path[-1] in mapping and path[-1] not in path[:-1]:
        (next_state,) = mdp.outcomes_from_state_and_action(path[-1], mapping[path[-1]])
        path.append(next_state)
    return path
