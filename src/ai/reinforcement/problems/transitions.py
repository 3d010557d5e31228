"""From a list of numbered transitions to the arrays of an MDP, with no loop over them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement.tabular_mdp import PROBABILITY_SLACK, Arrays, Floats, Indices


class Transitions(NamedTuple):
    """A row for each, in any order."""

    states: Indices
    actions: Indices
    next_states: Indices
    probabilities: Floats
    rewards: Floats


def arrays_of(rows: Transitions, nb_states: int, action_names: Sequence[Any]) -> Arrays:
    """A state is a terminal state if it has no row, or if all its actions stay put for nothing."""
    states, actions, next_states, probabilities, rewards = _merged(
        rows, nb_states, len(action_names)
    )
    is_certain = abs(probabilities - 1) <= PROBABILITY_SLACK
    is_idle = (next_states == states) & (rewards == 0) & is_certain
    is_first = np.diff(states * len(action_names) + actions, prepend=-1) != 0
    is_nothing = (probabilities == 0) & (
        np.add.reduceat(probabilities, np.flatnonzero(is_first)) != 0
    )[np.cumsum(is_first) - 1]
    is_end = np.bincount(states, ~is_idle & ~is_nothing, nb_states) == 0
    kept, ends = ~is_end[states] & ~is_nothing, np.flatnonzero(is_end)
    order = np.argsort(np.append(states[kept], ends), kind="stable")

    def column(played: Any, of_ends: Any) -> Any:
        return np.append(played[kept], np.broadcast_to(of_ends, len(ends)))[order]

    states, actions = column(states, ends), column(actions, -1)
    firsts = np.flatnonzero(
        (np.diff(states, prepend=-1) != 0) | (np.diff(actions, prepend=-2) != 0)
    )
    first_pair = np.searchsorted(states[firsts], np.arange(nb_states + 1))
    return Arrays(
        _named(actions[firsts].tolist(), first_pair.tolist(), action_names),
        first_pair.astype(np.int32),
        np.append(firsts, len(states)).astype(np.int32),
        column(next_states, ends).astype(np.int32),
        column(probabilities, 1.0),
        column(rewards, 0.0),
    )


def _merged(rows: Transitions, nb_states: int, nb_actions: int) -> Transitions:
    """Sort the rows, and add up those that differ only in their probability."""
    keys = (rows.states.astype(np.int64) * nb_actions + rows.actions) * nb_states + rows.next_states
    order = np.argsort(keys, kind="stable")
    if not np.diff(keys[order]).all():
        order = np.lexsort((rows.rewards, keys))
    keys, rewards = keys[order], rows.rewards[order]
    is_first = (np.diff(keys, prepend=-1) != 0) | (rewards != np.roll(rewards, 1))
    firsts = np.flatnonzero(is_first)
    probabilities = np.add.reduceat(rows.probabilities[order], firsts).astype(float)
    pairs, next_states = np.divmod(keys[firsts], nb_states)
    states, actions = np.divmod(pairs, nb_actions)
    return Transitions(states, actions, next_states, probabilities, rewards[firsts])


def _named(
    actions: list[int], first_pair: list[int], names: Sequence[Any]
) -> list[tuple[Any, ...]]:
    rows = [tuple(actions[first:last]) for first, last in pairwise(first_pair)]
    named = {row: tuple(names[number] for number in row if number >= 0) for row in set(rows)}
    return [named[row] for row in rows]
