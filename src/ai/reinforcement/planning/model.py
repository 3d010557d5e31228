"""An MDP as one sparse matrix, and the two operations that every planner is made of."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.tabular_mdp import Floats, Indices, TabularMDP, tabulate

Matrix: TypeAlias = Any  # a SciPy sparse array, in rows
ROUNDING = 1e-15  # relative: values this close are the same to floating point


@dataclass
class Model:
    """Here, a policy is an array that gives the number of one pair for each state."""

    table: TabularMDP
    transitions: Matrix  # a row for each pair, a column for each next state
    rewards: Floats  # the mean reward of each pair

    @classmethod
    def of(cls, mdp: MDPProblem) -> Self:
        table = tabulate(mdp)
        shape = len(table.mean_rewards), len(table.states)
        transitions = csr_array((table.weights, table.next_states, table.first_outcome), shape)
        if table.has_impossible_outcomes:
            transitions = transitions.copy()
            transitions.eliminate_zeros()
        return cls(table, transitions, table.mean_rewards)

    @property
    def nb_states(self) -> int:
        return len(self.table.states)

    @cached_property
    def owners(self) -> Indices:
        """The state of each pair."""
        return np.repeat(np.arange(self.nb_states), np.diff(self.table.first_pair))

    @cached_property
    def arrivals(self) -> Matrix:
        """A row for each state, which lists the pairs that can lead to it."""
        return self.transitions.T.tocsr()

    def qualities(self, values: Floats, discount: float) -> Floats:
        """Q(s, a) = r(s, a) + gamma * sum of P(s' | s, a) * V(s')"""
        qualities: Floats = self.transitions @ (discount * values)
        qualities += self.rewards
        return qualities

    def improve(self, policy: Indices, qualities: Floats, margin: Floats | float) -> Indices:
        """The greedy policy. A state keeps its action unless another beats it by the margin."""
        best = qualities[policy] + margin
        better = np.flatnonzero(qualities > best[self.owners])
        states, candidates = self.owners[better], qualities[better]
        np.maximum.at(best, states, candidates)
        wins = candidates == best[states]
        improved = policy.copy()
        improved[states[wins][::-1]] = better[wins][::-1]
        return improved

    def greedy(self, qualities: Floats) -> Indices:
        """The first best pair of each state."""
        firsts = self.table.first_pair[:-1]
        winners = np.flatnonzero(qualities == np.maximum.reduceat(qualities, firsts)[self.owners])
        return winners[np.diff(self.owners[winners], prepend=-1) > 0]
