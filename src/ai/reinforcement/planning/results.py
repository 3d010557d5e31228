"""What the planners return."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ai.reinforcement.mdp_types import PolicyMapping, QualitiesMapping, ValuesMapping
from ai.reinforcement.planning.errors import PrecisionError
from ai.reinforcement.tabular_mdp import Floats, Indices, TabularMDP

TIE = 2e-9  # two equal qualities, each within the default tolerance; relative below 1


@dataclass
class Evaluation:
    values: ValuesMapping
    """V(s) for every state. A terminal state is worth 0."""
    qualities: QualitiesMapping[Any]
    """Q(s, a) for every action of every state."""


@dataclass
class Solution(Evaluation):
    policy_mapping: PolicyMapping
    """A best action for every state that has one."""


def best_actions(qualities: QualitiesMapping[Any]) -> dict[Any, list[Any]]:
    """For each state, return all the actions that tie for the highest quality."""
    tied: dict[Any, list[Any]] = {}
    floors = {
        state: best - TIE * min(abs(best), 1) - 1e-12 * abs(best)
        for state, best in highest_qualities(qualities).items()
    }
    for (state, action), quality in qualities.items():
        if quality >= floors[state]:
            tied.setdefault(state, []).append(action)
    return tied


def highest_qualities(qualities: QualitiesMapping[Any]) -> ValuesMapping:
    highest: ValuesMapping = {}
    for (state, _), quality in qualities.items():
        if quality >= highest.get(state, -inf):
            highest[state] = quality
    return highest


def named_values(table: TabularMDP, values: Floats) -> ValuesMapping:
    return dict(zip(table.states, values.tolist(), strict=True))


def named_qualities(table: TabularMDP, qualities: Floats) -> QualitiesMapping[Any]:
    is_action = np.repeat(~table.is_end, np.diff(table.first_pair))
    return dict(compress(zip(table.pairs, qualities.tolist(), strict=True), is_action.tolist()))


def named_policy(table: TabularMDP, policy: Indices) -> PolicyMapping:
    chosen = (policy - table.first_pair[:-1]).tolist()
    rows = zip(table.states, table.actions, chosen, strict=True)
    return {state: actions[index] for state, actions, index in rows if actions}


def in_range(numbers: Floats) -> Floats:
    if not np.isfinite(numbers).all():
        raise PrecisionError(
            "a total reward passes 1.8e308, the largest float: the rewards are too large, or the "
            "episodes too long. Use smaller rewards, or a lower discount"
        )
    return numbers


class Optimum(NamedTuple):
    """A solution, by the numbers of the states and pairs."""

    policy: Indices
    qualities: Floats


class LazySolution(Solution):
    """Builds each dict on first use: on a large MDP that can take longer than solving it."""

    def __init__(self, table: TabularMDP, optimum: Optimum) -> None:
        self._table, (self._policy, self._qualities) = table, optimum

    def __repr__(self) -> str:
        return repr(Solution(self.values, self.qualities, self.policy_mapping))

    @cached_property
    def values(self) -> ValuesMapping:  # type: ignore[override]
        return named_values(self._table, self._qualities[self._policy])

    @cached_property
    def qualities(self) -> QualitiesMapping[Any]:  # type: ignore[override]
        return named_qualities(self._table, self._qualities)

    @cached_property
    def policy_mapping(self) -> PolicyMapping:  # type: ignore[override]
        return named_policy(self._table, self._policy)
