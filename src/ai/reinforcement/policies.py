"""Policies: how an agent picks its action."""

from collections.abc import Collection, Hashable, Mapping
from math import floor
from typing import Any, Protocol

from ai.reinforcement import arguments
from ai.reinforcement.ordering import in_fixed_order, plain
from ai.reinforcement.random_stream import RandomStream
from ai.reinforcement.stock import stock

UNMAPPED = -1


class Policy(Protocol):
    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        """Pick one of `actions`, which are those that `state` offers."""


def drawn_index(draw: float, nb_actions: int, mapped: int, epsilon: float) -> int:
    """Turn a uniform draw into the index of an epsilon-greedy action, among two or more."""
    if mapped == UNMAPPED:
        return floor(draw * nb_actions)
    if draw >= epsilon:
        return mapped
    other = floor(draw / epsilon * (nb_actions - 1))
    return other + (other >= mapped)


def index_probability(index: int, nb_actions: int, mapped: int, epsilon: float) -> float:
    """The probability that `drawn_index` gives `index`."""
    if mapped == UNMAPPED or nb_actions == 1:
        return 1 / nb_actions
    return 1 - epsilon if index == mapped else epsilon / (nb_actions - 1)


def _draw(stream: RandomStream, actions: tuple[Any, ...], mapped: int, epsilon: float) -> Any:
    if len(actions) == 1:
        return actions[0]
    return actions[drawn_index(next(stream.draws), len(actions), mapped, epsilon)]


class _ActionOrders(dict[frozenset[Hashable], tuple[Any, ...]]):
    """Each set of actions, sorted once."""

    def __missing__(self, actions: frozenset[Hashable]) -> tuple[Any, ...]:
        if not actions:
            raise ValueError("a policy cannot play in an end state: there is no action to pick")
        self[actions] = in_fixed_order(actions)
        return self[actions]


@stock
class RandomPolicy:
    """Plays each action with the same probability."""

    def __init__(self, *, seed: int | None = None) -> None:
        self.random_stream = RandomStream.from_seed(seed, "policy")
        self._orders = _ActionOrders()

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        ordered = self._orders[frozenset(actions)]
        return _draw(self.random_stream, ordered, UNMAPPED, 0.0)

    def action_probabilities(self, state: Any, actions: Collection[Any]) -> dict[Any, float]:
        return dict.fromkeys(actions, 1 / len(actions))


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
        self._orders = _ActionOrders()

    @property
    def epsilon(self) -> float:
        return self._epsilon

    @epsilon.setter
    def epsilon(self, epsilon: float) -> None:
        self._epsilon = arguments.fraction("epsilon", epsilon)

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        ordered, mapped = self._ordered_and_mapped(state, actions)
        return _draw(self.random_stream, ordered, mapped, self.epsilon)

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


def not_offered(state: Any, action: Any, actions: Collection[Any]) -> ValueError:
    offered = list(in_fixed_order(actions)) or "none (it is an end state)"
    return ValueError(f"state {state!r} does not offer action {action!r}; it offers {offered}")
