"""Cheap ways to bring values nearer to their limit between two backups."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ai.reinforcement.planning.graph import distances_to
from ai.reinforcement.planning.model import Matrix, Model
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask


def sweep_policy(
    model: Model, policy: Indices, values: Floats, discount: float, goal: float
) -> tuple[Floats, bool]:
    """Repeat V <- r + gamma * P V a few times. Tell if the changes came to span `goal` or less."""
    chain, rewards = model.transitions[policy], model.rewards[policy]
    chain.data *= discount
    for _ in range(4):
        before = rewards + chain @ values
        values = rewards + chain @ before
        if np.ptp(values - before) <= goal:
            return values, True
    return values, False


class _Group(NamedTuple):
    transitions: Matrix  # discounted; the rows of every first action, then of every second...
    rewards: Floats
    values: Floats  # a view of the group's part of all the values


class OrderedSweeps:
    """Sweeps for problems like grids, where values have far to travel from a few sources.

    The states are grouped by their distance to the sources: group k holds the distances k, k + n,
    k + 2n... Each group reads what the one before has just written (as in Gauss-Seidel), so a
    sweep carries values n moves for the price of one.
    """

    def __init__(self, model: Model, discount: float, sources: Mask) -> None:
        table = model.table
        nb_actions = np.diff(table.first_pair)
        nb_groups = min(2 + model.nb_states // 4_000, 8)
        distances = np.minimum(distances_to(model, sources), model.nb_states).astype(np.intp)
        # States with very different numbers of actions are kept apart, as rows get padded.
        keys = 32 * (distances % nb_groups) + np.frexp(nb_actions - 1)[1] // 2
        keys[table.is_end] = -1
        self._order = np.argsort(keys.astype(np.int16), kind="stable")
        self._places = np.empty(model.nb_states, dtype=model.transitions.indices.dtype)
        self._places[self._order] = np.arange(model.nb_states)
        self._values = np.zeros(model.nb_states)
        self._groups = []
        firsts = np.flatnonzero(np.diff(keys[self._order], prepend=-1))
        for first, last in pairwise([*firsts, model.nb_states]):
            states = self._order[first:last]
            actions = np.arange(nb_actions[states].max())[:, None]
            pairs = (table.first_pair[states] + np.minimum(actions, nb_actions[states] - 1)).ravel()
            transitions = model.transitions[pairs]
            transitions.data *= discount
            transitions.indices = self._places.take(transitions.indices)
            self._groups.append(_Group(transitions, model.rewards[pairs], self._values[first:last]))

    def sweep(self, values: Floats, goal: float) -> Floats:
        """Back up all the actions a few times, then sweep the greedy ones alone for longer."""
        self._values[:] = values[self._order]
        for _ in range(8):
            before = self._values.copy()
            qualities = [self._back_up(group) for group in self._groups]
        change = np.ptp(self._values - before)
        if change > goal:
            self._sweep_greedy(qualities, max(goal, change / 5))
        return self._values[self._places]

    def _back_up(self, group: _Group) -> Floats:
        qualities: Floats = group.transitions @ self._values
        qualities += group.rewards
        qualities = qualities.reshape(-1, len(group.values))
        qualities.max(axis=0, out=group.values)
        return qualities

    def _sweep_greedy(self, qualities: list[Floats], goal: float) -> None:
        greedy = []
        for (transitions, rewards, values), rows in zip(self._groups, qualities, strict=True):
            best = rows.argmax(axis=0) * len(values) + np.arange(len(values))
            greedy.append(_Group(transitions[best], rewards[best], values))
        for _ in range(8):
            for _ in range(10):
                before = self._values.copy()
                for transitions, rewards, values in greedy:
                    np.add(transitions @ self._values, rewards, out=values)
            if np.ptp(self._values - before) <= goal:
                break
