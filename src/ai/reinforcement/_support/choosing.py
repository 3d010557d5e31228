"""Turn a uniform draw into an action, the same way in a policy and in the engine."""

from collections.abc import Collection, Hashable
from math import floor
from typing import Any

from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement._support.random_stream import RandomStream

UNMAPPED = -1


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


def drawn_action(
    stream: RandomStream, actions: tuple[Any, ...], mapped: int, epsilon: float
) -> Any:
    if len(actions) == 1:
        return actions[0]
    return actions[drawn_index(next(stream.draws), len(actions), mapped, epsilon)]


class ActionOrders(dict[frozenset[Hashable], tuple[Any, ...]]):
    """Each set of actions, sorted once."""

    def __missing__(self, actions: frozenset[Hashable]) -> tuple[Any, ...]:
        if not actions:
            raise ValueError("a policy cannot play in an end state: there is no action to pick")
        self[actions] = in_fixed_order(actions)
        return self[actions]


def not_offered(state: Any, action: Any, actions: Collection[Any]) -> ValueError:
    offered = list(in_fixed_order(actions)) or "none (it is an end state)"
    return ValueError(f"state {state!r} does not offer action {action!r}; it offers {offered}")
