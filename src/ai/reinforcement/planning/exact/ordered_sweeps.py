"""Sweeps that carry values several moves at once.

The states are grouped by their distance to the sources of value: group k holds the distances k,
k + n, k + 2n... Each group reads what the one before has just written (as in Gauss-Seidel), so a
sweep carries values n moves for the price of one.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ai.reinforcement.planning.model import Matrix, Model, sparse
from ai.reinforcement.tabular_mdp import Floats

NB_BACKUPS = 5  # of all the actions, before the greedy ones are swept alone
NB_BATCHES = 5
GAIN = 100  # by which the changes may shrink before the policy is looked at again
BATCH = 7  # sweeps of the greedy actions, between two extrapolations
# Values that have not settled after that many advances are slow ones, and get longer batches.
USUAL_ADVANCES, LONG_BATCH = 14, 25


class _Group(NamedTuple):
    transitions: Matrix  # discounted; the rows of every first action, then of every second...
    rewards: Floats
    values: Floats  # a view of the group's part of all the values


class OrderedSweeps:
    def __init__(self, model: Model, distances: Floats, values: Floats) -> None:
        nb_actions = np.diff(model.first_pair)
        nb_groups = min(2 * max(round(model.nb_states**0.6 / 150), 1), 64)
        # States with very different numbers of actions are kept apart, as rows get padded.
        keys = 16 * (np.minimum(distances, model.nb_states).astype(np.int32) % nb_groups)
        keys = np.where(model.is_end, -1, keys + np.frexp(nb_actions - 1)[1] // 2).astype(np.int16)
        self._order = order = np.argsort(keys, kind="stable")
        self._places = np.empty(model.nb_states, dtype=np.int32)
        self._places[order] = np.arange(model.nb_states)
        self._values = values[order]
        self._groups = []
        self._nb_advances = 0
        transitions, rewards = _without_staying(model)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        for first, last in pairwise([*firsts, model.nb_states]):
            states = order[first:last]
            actions = np.arange(nb_actions[states].max(), dtype=np.int32)[:, None]
            pairs = (model.first_pair[states] + np.minimum(actions, nb_actions[states] - 1)).ravel()
            rows = transitions[pairs]
            rows.indices = self._places.take(rows.indices)
            self._groups.append(_Group(rows, rewards[pairs], self._values[first:last]))
        self._reached, self._changes = np.empty((2, NB_BATCHES, model.nb_states))

    @property
    def values(self) -> Floats:
        return self._values.take(self._places)

    def advance(self, goal: float, units: Floats | None, *, extrapolates: bool) -> float:
        """Sweep for a while. Return the largest change that the last full backup made.

        Each state's change is counted in its own unit, if `units` are given.
        """
        weights = 1.0 if units is None else 1 / units[self._order]
        for _ in range(NB_BACKUPS):
            before = self._values.copy()
            qualities = [self._back_up(group) for group in self._groups]
            if (change := float((abs(self._values - before) * weights).max())) <= goal:
                return change
        self._nb_advances += 1
        self._sweep_greedy(qualities, max(goal, change / GAIN), weights, extrapolates)
        return change

    def _back_up(self, group: _Group) -> Floats:
        qualities: Floats = group.transitions @ self._values
        qualities += group.rewards
        qualities = qualities.reshape(-1, len(group.values))
        np.maximum.reduce(qualities, out=group.values)
        return qualities

    def _sweep_greedy(
        self, qualities: list[Floats], goal: float, weights: Floats | float, extrapolates: bool
    ) -> None:
        greedy = []
        for (transitions, rewards, values), rows in zip(self._groups, qualities, strict=True):
            numbers = np.arange(rows.size, dtype=np.int32).reshape(rows.shape)
            best = (numbers * (rows == values)).max(axis=0)
            greedy.append(_Group(transitions[best], rewards[best], values))
        nb_sweeps = BATCH if self._nb_advances <= USUAL_ADVANCES else LONG_BATCH
        for batch in range(NB_BATCHES):
            self._changes[batch] = self._values
            for transitions, rewards, values in greedy * nb_sweeps:
                np.add(transitions @ self._values, rewards, out=values)
            self._changes[batch] -= self._values
            self._changes[batch] *= weights
            self._reached[batch] = self._values
            if abs(self._changes[batch]).max() <= goal * nb_sweeps / 2:
                break
            if batch and extrapolates:
                self._extrapolate(batch + 1)

    def _extrapolate(self, nb_batches: int) -> None:
        """Blend the latest values so that their changes nearly cancel (Anderson, 1965).

        Where a policy circles, sweeps alone would close in at the slow pace of the discount.
        """
        changes = self._changes[:nb_batches]
        products = changes @ changes.T
        products.flat[:: nb_batches + 1] *= 1 + 1e-10
        if np.isfinite(products).all() and products.diagonal().min() > 1e-290:
            weights = np.linalg.solve(products, np.ones(nb_batches))
            latest = self._reached[nb_batches - 1]
            self._values += (
                weights[:-1] / weights.sum() @ (self._reached[: nb_batches - 1] - latest)
            )


def _without_staying(model: Model) -> tuple[Matrix, Floats]:
    """Discounted transitions, and rewards, of moves that are tried until they leave their state."""
    stays = np.flatnonzero(model.next_states == model.origins)
    pairs = np.searchsorted(model.first_outcome, stays, side="right") - 1
    staying = np.bincount(pairs, model.probabilities[stays], len(model.rewards))
    tries = 1 / np.maximum(1 - model.discount * staying, 1e-9)
    shares = np.repeat(model.discount * tries, np.diff(model.first_outcome))
    shares *= model.probabilities
    shares[stays] = 0
    shape = model.transitions.shape
    transitions = sparse(shares, model.next_states.copy(), model.first_outcome.copy(), shape)
    transitions.eliminate_zeros()
    return transitions, model.rewards * tries
