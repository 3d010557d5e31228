"""What the planners return."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ai.reinforcement.mdp_types import PolicyMapping, QualitiesMapping, ValuesMapping
from ai.reinforcement.tabular_mdp import Floats, Indices, TabularMDP

TIE = 2e-9  # two equal qualities, each within the default tolerance


@dataclass
class Evaluation:
    values: ValuesMapping
    """V(s) for every state. An end state is worth 0."""
    qualities: QualitiesMapping[Any]
    """Q(s, a) for every action of every state."""


@dataclass
class Solution(Evaluation):
    policy_mapping: PolicyMapping
    """A best action for every state that has one."""


def best_actions(qualities: QualitiesMapping[Any]) -> dict[Any, list[Any]]:
    """For each state, all the actions that tie for the highest quality."""
    by_state: dict[Any, dict[Any, float]] = {}
    for (state, action), quality in qualities.items():
        by_state.setdefault(state, {})[action] = quality
    tied = {}
    for state, row in by_state.items():
        best = max(row.values())
        tied[state] = [action for action in row if best - row[action] <= TIE + 1e-12 * abs(best)]
    return tied


def named_values(table: TabularMDP, values: Floats) -> ValuesMapping:
    return dict(zip(table.states, values.tolist(), strict=True))


def named_qualities(table: TabularMDP, qualities: Floats) -> QualitiesMapping[Any]:
    is_action = np.repeat(~table.is_end, np.diff(table.first_pair))
    return dict(compress(zip(table.pairs, qualities.tolist(), strict=True), is_action.tolist()))


class LazySolution(Solution):
    """Builds each dict on first use: on a large MDP that can take longer than solving it."""

    def __init__(self, table: TabularMDP, qualities: Floats, policy: Indices) -> None:
        self._table, self._qualities, self._policy = table, qualities, policy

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
        table = self._table
        chosen = (self._policy - table.first_pair[:-1]).tolist()
        rows = zip(table.states, table.actions, chosen, strict=True)
        return {state: actions[index] for state, actions, index in rows if actions}
