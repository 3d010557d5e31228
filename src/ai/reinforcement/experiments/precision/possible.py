"""The outcomes that each tried pair can have, whether or not the run has met them."""

from typing import Any, NamedTuple, Self

import numpy as np

from ai.reinforcement._support.ragged import spans
from ai.reinforcement.experiments.precision.counted import Counted
from ai.reinforcement.tabular_mdp import Floats, Indices, TabularMDP


class Possible(NamedTuple):
    """Pair p of the counted MDP owns the rows from `firsts[p]` up to the next pair's."""

    firsts: Indices
    next_states: Indices
    """They are numbered as in the counted MDP. A state that was never met is -1."""
    lowest_rewards: Floats
    highest_rewards: Floats
    unmet_pairs: list[tuple[Any, Any]]
    """The pairs of the next states that were never met."""

    @classmethod
    def as_seen(cls, counted: Counted) -> Self:
        """Assume that the run has met every outcome."""
        mdp = counted.mdp
        rewards = counted.lowest_rewards, counted.highest_rewards
        return cls(mdp.first_outcome[:-1], mdp.next_states, *rewards, unmet_pairs=[])

    @classmethod
    def as_listed(cls, counted: Counted, table: TabularMDP) -> Self:
        """Read which outcomes the table lists, but not how likely they are."""
        mdp = counted.mdp
        numbers = [table.number_of[state] for state in mdp.states]
        pairs = [
            table.first_pair[number] + offset
            for number, tried in zip(numbers, mdp.actions, strict=True)
            for offset in list(map(table.actions[number].index, tried)) or [0]
        ]
        outcomes, firsts = spans(table.first_outcome, np.array(pairs))
        possible = np.flatnonzero(table.probabilities[outcomes])
        outcomes, firsts = outcomes[possible], np.searchsorted(possible, firsts[:-1])
        counted_numbers = np.full(len(table.states), -1)
        counted_numbers[numbers] = np.arange(len(numbers))
        next_states, rewards = table.next_states[outcomes], table.rewards[outcomes]
        unmet = np.unique(next_states[counted_numbers[next_states] < 0]).tolist()
        unmet_pairs = [(table.states[s], action) for s in unmet for action in table.actions[s]]
        return cls(firsts, counted_numbers[next_states], rewards, rewards, unmet_pairs)

    def reach(self, discounted_values: Floats, means: Floats) -> Floats:
        """For each pair, return how far one target r + gamma * V(s') can lie from their mean."""
        ahead = np.where(self.next_states < 0, 0.0, discounted_values[self.next_states])
        highest = np.maximum.reduceat(self.highest_rewards + ahead, self.firsts)
        lowest = np.minimum.reduceat(self.lowest_rewards + ahead, self.firsts)
        farthest = np.maximum(highest - means, means - lowest)
        return np.where(highest > lowest, farthest, 0.0)
