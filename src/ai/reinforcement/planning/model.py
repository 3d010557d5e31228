"""An MDP as the planners hold it, and the few operations that they are made of."""

from dataclasses import dataclass, replace
from decimal import Decimal, getcontext
from functools import cached_property
from importlib.util import find_spec
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ai.reinforcement._support import arguments
from ai.reinforcement._support.ragged import owners_of, spans
from ai.reinforcement.tabular_mdp import Indices, Mask, TabularMDP, mean_rewards

Numbers: TypeAlias = NDArray[Any]  # floats, or Decimals where floats are not enough
Matrix: TypeAlias = Any  # a SciPy sparse array, in rows

SMALL = 640  # states: up to here NumPy is done before SciPy would have been imported
HAS_SCIPY = find_spec("scipy") is not None  # a browser has none
ROUNDING = 1e-15  # relative: floats this close may be the same number
TINY = 1e-290  # floats soon lose digits below this


@dataclass
class Model:
    """Laid out as a `TabularMDP` is. A policy is an array that gives one pair for each state."""

    names: tuple[Any, ...]
    is_end: Mask
    first_pair: Indices
    first_outcome: Indices
    next_states: Indices
    probabilities: Numbers  # none is 0
    payments: Numbers  # the reward of each outcome
    rewards: Numbers  # the mean reward of each pair
    discount: Any

    @classmethod
    def of(cls, table: TabularMDP, discount: float) -> Self:
        outcomes = table.next_states, table.weights, table.rewards
        first_outcome = table.first_outcome
        if table.has_impossible_outcomes:
            possible = np.flatnonzero(table.weights)
            outcomes = outcomes[0][possible], outcomes[1][possible], outcomes[2][possible]
            first_outcome = np.searchsorted(possible, first_outcome)
        layout = table.states, table.is_end, table.first_pair, first_outcome
        return cls(*layout, *outcomes, table.mean_rewards, arguments.fraction("discount", discount))

    @property
    def nb_states(self) -> int:
        return len(self.is_end)

    @property
    def is_small(self) -> bool:
        return len(self.names) <= SMALL or not HAS_SCIPY

    @property
    def is_decimal(self) -> bool:
        return isinstance(self.discount, Decimal)

    @property
    def rounding(self) -> Any:
        return Decimal(10) ** (5 - getcontext().prec) if self.is_decimal else ROUNDING

    @cached_property
    def owners(self) -> Indices:
        """Return the state of each pair."""
        return owners_of(self.first_pair)

    @cached_property
    def pairs(self) -> Indices:
        """Return the pair of each outcome."""
        return owners_of(self.first_outcome)

    @cached_property
    def origins(self) -> Indices:
        """Return the state that each outcome leaves."""
        return np.repeat(self.owners, np.diff(self.first_outcome))

    @cached_property
    def transitions(self) -> Matrix:
        """Return a row for each pair, and a column for each next state."""
        shape = len(self.rewards), self.nb_states
        return sparse(self.probabilities, self.next_states, self.first_outcome, shape)

    def named(self, states: Mask) -> list[Any]:
        return [self.names[state] for state in np.flatnonzero(states[: len(self.names)])]

    def mean_by_pair(self, by_outcome: Numbers) -> Numbers:
        return np.add.reduceat(self.probabilities * by_outcome, self.first_outcome[:-1])

    def any_by_pair(self, by_outcome: Mask) -> Mask:
        return np.logical_or.reduceat(by_outcome, self.first_outcome[:-1])

    def expected(self, values: Numbers) -> Numbers:
        """For each pair, return the sum of P(s' | s, a) * V(s')."""
        if self.is_small or self.is_decimal:
            return self.mean_by_pair(values[self.next_states])
        expected: Numbers = self.transitions @ values
        return expected

    def qualities(self, values: Numbers) -> Numbers:
        """Q(s, a) = r(s, a) + gamma * sum of P(s' | s, a) * V(s')"""
        qualities = self.expected(self.discount * values)
        qualities += self.rewards
        return qualities

    def highest(self, qualities: Numbers) -> Numbers:
        """V(s) = max(Q(s, a) for a in actions(s))"""
        return np.maximum.reduceat(qualities, self.first_pair[:-1])

    def greedy(self, qualities: Numbers) -> Indices:
        """Return the first best pair of each state."""
        firsts = self.first_pair[:-1]
        if self._common_nb_actions:
            actions: Indices = qualities.reshape(-1, self._common_nb_actions).argmax(axis=1)
            return firsts + actions
        best = self.highest(qualities)
        winners = np.flatnonzero(~(qualities < best[self.owners]))
        return winners[np.searchsorted(winners, firsts)]

    @cached_property
    def _common_nb_actions(self) -> int:
        sizes = np.diff(self.first_pair)
        return int(sizes[0]) if sizes.min() == sizes.max() else 0

    def keeping(self, pairs: Indices, first_pair: Indices | None = None) -> Self:
        """Return the MDP with only these pairs. Those of a policy make a Markov chain."""
        outcomes, first_outcome = spans(self.first_outcome, pairs)
        return replace(
            self,
            first_pair=np.searchsorted(pairs, self.first_pair)
            if first_pair is None
            else first_pair,
            first_outcome=first_outcome,
            next_states=self.next_states[outcomes],
            probabilities=self.probabilities[outcomes],
            payments=self.payments[outcomes],
            rewards=self.rewards[pairs],
        )

    def mixing(self, first_pair: Indices, rows: Indices, pairs: Indices, shares: Numbers) -> Self:
        """Return an MDP whose pair `rows[i]` plays `pairs[i]` of this one with probability
        `shares[i]`.
        """
        outcomes, firsts = spans(self.first_outcome, pairs)
        probabilities = self.probabilities[outcomes] * np.repeat(shares, np.diff(firsts))
        possible = np.flatnonzero(probabilities)
        outcomes, probabilities = outcomes[possible], probabilities[possible]
        begins = firsts[np.searchsorted(rows, np.arange(first_pair[-1] + 1))]
        first_outcome = np.searchsorted(possible, begins)
        return replace(
            self,
            first_pair=first_pair,
            first_outcome=first_outcome,
            next_states=self.next_states[outcomes],
            probabilities=probabilities,
            payments=self.payments[outcomes],
            rewards=mean_rewards(probabilities, self.payments[outcomes], first_outcome),
        )

    def ending_at(self, states: Mask) -> Self:
        """Return the same MDP, in which these are terminal states too."""
        stays = states[self.origins]
        return replace(
            self,
            is_end=self.is_end | states,
            next_states=np.where(stays, self.origins, self.next_states),
            payments=np.where(stays, 0, self.payments),
            rewards=np.where(states[self.owners], 0, self.rewards),
        )

    def with_rewards(self, rewards: Numbers) -> Self:
        return replace(self, payments=rewards[self.pairs], rewards=rewards)

    def in_decimals(self) -> Self:
        """Return the model with as many digits as the current `decimal` context has."""
        model = replace(self, probabilities=_decimals(self.probabilities))
        totals = np.add.reduceat(model.probabilities, self.first_outcome[:-1])
        model.probabilities /= totals[self.pairs]
        model.payments, model.discount = _decimals(self.payments), Decimal(self.discount)
        model.rewards = np.where(self.rewards == 0, 0, model.mean_by_pair(model.payments))
        return model


def sparse(entries: Numbers, columns: Indices, firsts: Indices, shape: tuple[int, int]) -> Matrix:
    from scipy.sparse import csr_array

    # SciPy's graph and LU routines take 32-bit indices only.
    columns, firsts = columns.astype(np.int32, copy=False), firsts.astype(np.int32, copy=False)
    return csr_array((entries, columns, firsts), shape)


def _decimals(floats: Numbers) -> Numbers:
    """Convert the floats as they were typed, so that 0.1 + 0.2 is 0.3."""
    distinct, places = np.unique(floats, return_inverse=True)
    return np.array([Decimal(repr(number)) for number in distinct.tolist()])[places]
