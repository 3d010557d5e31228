"""Policies that follow a mapping. `Policy` and `RandomPolicy` are in `mdp_types`."""

from collections.abc import Collection, Mapping
from typing import Any

from ai.reinforcement._support import arguments
from ai.reinforcement._support.choosing import (
    UNMAPPED,
    ActionOrders,
    drawn_action,
    index_probability,
    not_offered,
)
from ai.reinforcement._support.ordering import plain
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement._support.stock import stock


@stock
class PolicyFromMapping:
    """Plays `policy_mapping[state]`."""

    def __init__(self, policy_mapping: dict[Any, Any]) -> None:
        self.policy_mapping = policy_mapping

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        return self._mapped_action(state, actions)

    def action_probabilities(self, state: Any, actions: Collection[Any]) -> dict[Any, float]:
        return {self._mapped_action(state, actions): 1.0}

    def _mapped_action(self, state: Any, actions: Collection[Any]) -> Any:
        if state not in self.policy_mapping:
            raise ValueError(f"policy_mapping has no action for state {state!r}")
        action = plain(self.policy_mapping[state])
        if action not in actions:
            raise not_offered(state, action, actions)
        return action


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
        self._orders = ActionOrders()

    @property
    def epsilon(self) -> float:
        return self._epsilon

    @epsilon.setter
    def epsilon(self, epsilon: float) -> None:
        self._epsilon = arguments.fraction("epsilon", epsilon)

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        ordered, mapped = self._ordered_and_mapped(state, actions)
        return drawn_action(self.random_stream, ordered, mapped, self.epsilon)

    def action_probabilities(self, state: Any, actions: Collection[Any]) -> dict[Any, float]:
        ordered, mapped = self._ordered_and_mapped(state, actions)
        return {
            action: index_probability(index, len(ordered), mapped, self.epsilon)
            for index, action in enumerate(ordered)
        }

    def _ordered_and_mapped(
        self, state: Any, actions: Collection[Any]
    ) -> tuple[tuple[Any, ...], int]:
        ordered = self._orders[frozenset(actions)]
        if state not in self.policy_mapping:
            return ordered, UNMAPPED
        return ordered, ordered.index(self._mapped_action(state, actions))
