"""Circuits: sets of states in which a policy can stay for ever, and go from any one to any other.

At discount 1 the states of a free circuit are all worth the same, however long it takes to cross.
Making one state of them spares floating point those crossings.
"""

from dataclasses import replace

import numpy as np

from ai.reinforcement.planning.exact.graph import components, heading, lasting_pairs
from ai.reinforcement.planning.model import Model
from ai.reinforcement.tabular_mdp import Indices, Mask

MAX_ROUNDS = 30


class Circuits:
    """The circuits that the allowed pairs make."""

    def __init__(self, model: Model, allowed: Mask) -> None:
        self._model = model
        moves = model.any_by_pair(model.next_states != model.origins)
        inside = allowed & moves
        for _ in range(MAX_ROUNDS):
            inside = lasting_pairs(model, inside)
            labels = components(model, inside)
            leaves = inside & model.any_by_pair(labels[model.next_states] != labels[model.origins])
            inside &= ~leaves
            if not leaves.any():
                break
        # Sets that are still coming apart are given up. That can cost time, never the answer.
        is_given_up = np.isin(labels, labels[model.owners[leaves]])
        self.labels = np.where(is_given_up, np.arange(model.nb_states), labels)
        """The first state of each state's circuit, or else the state itself."""
        self.is_inside = (inside & ~is_given_up[model.owners]) | (allowed & ~moves)

    def leading_to(self, exits: Indices) -> Indices:
        """Return the policy that crosses each circuit to play the pair `exits[label]`."""
        model, exits = self._model, exits[self.labels]
        is_there = model.owners[exits] == np.arange(model.nb_states)
        crossing, _ = heading(model, is_there, np.where(self.is_inside, 0, np.inf))
        return np.where(is_there, exits, crossing)


def merged(model: Model, labels: Indices, kept: Mask | bool = True) -> tuple[Model, Indices]:
    """Return an MDP in which the state `labels[s]` has the kept pairs of s, and their old numbers.

    A state that is left with no pair becomes a terminal state.
    """
    pairs = np.flatnonzero(kept & ~model.is_end[model.owners])
    owners = labels[model.owners[pairs]]
    is_end = np.bincount(owners, minlength=model.nb_states) == 0
    owners = np.concatenate([owners, np.flatnonzero(is_end)])
    order = np.argsort(owners, kind="stable")
    pairs = np.concatenate([pairs, model.first_pair[:-1][is_end]])[order]
    model = model.keeping(pairs, np.searchsorted(owners[order], np.arange(model.nb_states + 1)))
    return replace(model, next_states=labels[model.next_states]).ending_at(is_end), pairs
