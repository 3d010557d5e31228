"""Policies that follow a mapping. `Policy` and `RandomPolicy` are in `mdp_types`."""

from collections.abc import Collection, Mapping
from math import floor
from typing import Any

from ai.reinforcement._support import arguments
from ai.reinforcement._support.choosing import (
    NO_ACTION_TO_PLAY,
    UNMAPPED,
    not_offered,
)
from ai.reinforcement._support.ordering import in_fixed_order, plain
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement._support.stock import stock


@stock
class PolicyFromMapping:
    """Plays `policy_mapping[state]`."""

    def __init__(self, policy_mapping: dict[Any, Any]) -> None:
        self.policy_mapping = policy_mapping

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        if state not in self.policy_mapping:
            raise ValueError(f"policy_mapping has no action for state {state!r}")
        action = plain(self.policy_mapping[state])
        if action not in actions:
            raise not_offered(state, action, actions)
        return action

    def action_probabilities(self, state: Any, actions: Collection[Any]) -> dict[Any, float]:
        return {PolicyFromMapping.action_from_state(self, state, actions): 1.0}


@stock
class EpsilonGreedyPolicy(PolicyFromMapping):
    """Plays the mapped action with probability exactly 1 - epsilon; the others share epsilon.

    It works on a copy of the mapping. A state that is not mapped gets a uniform draw, and a lone
    action is always played. Sutton and Barto share epsilon among all n actions: theirs equals
    this one times n / (n - 1).
    """

    def __init__(
        self, policy_mapping: Mapping[Any, Any], epsilon: float = 0.1, *, seed: int | None = None
    ) -> None:
        super().__init__(dict(policy_mapping))
        self.epsilon = epsilon
        self.random_stream = RandomStream.from_seed(seed, "policy")
        self._sorted: dict[frozenset[Any], tuple[Any, ...]] = {}  # each set is sorted only once

    @property
    def epsilon(self) -> float:
        return self._epsilon

    @epsilon.setter
    def epsilon(self, epsilon: float) -> None:
        self._epsilon = arguments.fraction("epsilon", epsilon)

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        ordered, mapped = self._ordered_and_mapped(state, actions)
        if len(ordered) == 1:
            return ordered[0]
        return ordered[
            drawn_index(next(self.random_stream.draws), len(ordered), mapped, self.epsilon)
        ]

    def action_probabilities(self, state: Any, actions: Collection[Any]) -> dict[Any, float]:
        ordered, mapped = self._ordered_and_mapped(state, actions)
        return {
            action: index_probability(index, len(ordered), mapped, self.epsilon)
            for index, action in enumerate(ordered)
        }

    def _ordered_and_mapped(
        self, state: Any, actions: Collection[Any]
    ) -> tuple[tuple[Any, ...], int]:
        if (offered := frozenset(actions)) not in self._sorted:
            if not offered:
                raise ValueError(NO_ACTION_TO_PLAY)
            self._sorted[offered] = in_fixed_order(offered)
        ordered = self._sorted[offered]
        if state not in self.policy_mapping:
            return ordered, UNMAPPED
        return ordered, ordered.index(super().action_from_state(state, actions))


def drawn_index(draw: float, nb_actions: int, mapped: int, epsilon: float) -> int:
    """Turn a uniform draw into the index of an epsilon-greedy action, among two or more."""
    if mapped == UNMAPPED:
        return floor(draw * nb_actions)
    if draw >= epsilon:
        return mapped
    other = floor(draw / epsilon * (nb_actions - 1))
    return other if other < mapped else other + 1


def index_probability(index: int, nb_actions: int, mapped: int, epsilon: float) -> float:
    """Return the probability that `drawn_index` gives `index`."""
    if mapped == UNMAPPED or nb_actions == 1:
        return 1 / nb_actions
    return 1 - epsilon if index == mapped else epsilon / (nb_actions - 1)
