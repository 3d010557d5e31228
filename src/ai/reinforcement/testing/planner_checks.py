"""Judge a planner against values worked out by hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ai.reinforcement.mdp_types import MDPMapping
from ai.reinforcement.testing import shapes
from ai.reinforcement.testing.context import checking, current_test
from ai.reinforcement.testing.counted_mdp import CountedMDP
from ai.reinforcement.testing.evidence import Evidence
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import (
    Wrong,
    WrongType,
    same,
    show,
)

CLOSE = 1e-6
Values = Mapping[Any, float]


def check_planner(
    planner: shapes.Function, problem: Any, discount: float, values: Values | None = None
) -> None:
    """`values` gives the right value of some or all of the states. By default, sweeps find them."""
    mdp = CountedMDP(problem)
    check = PlannerCheck(
        planner, mdp.mapping, discount, values or right_values(mdp, discount) or {}
    )
    with checking(check):
        check.check()


@dataclass(frozen=True)
class PlannerCheck:
    planner: shapes.Function
    mapping: MDPMapping
    discount: float
    values: Values
    """The right value of some or all of the states."""

    def check(self) -> None:
        current_test().scene = self.setting
        self.judge(self.planner(CountedMDP(self.mapping), self.discount))

    def setting(self) -> Evidence:
        return Evidence(f"At discount {self.discount}, on {CountedMDP(self.mapping).text}".rstrip())

    def judge(self, result: Any) -> None:
        planner = self.planner
        shapes.with_fields(planner, result, "Solution", "values", "qualities", "policy_mapping")
        if not isinstance(result.values, Mapping):
            raise WrongType(planner, "as values a dict {state: number}", result.values)
        qualities = shapes.as_qualities(planner, result.qualities, "as qualities ")
        policy = shapes.as_policy(planner, result.policy_mapping, "as policy_mapping ")
        mdp = CountedMDP(self.mapping)
        ends = {state: 0.0 for state, row in mdp.mapping.items() if not row}
        values = {**ends, **result.values}

        def expect(code: str, state: Any, got: Any, right: Any) -> None:
            if not same(got, right, CLOSE):
                verdict = message(code, state=show(state), right=show(right), got=show(got))
                observed = code, show(state), got, values
                raise Wrong(verdict, observed, 2 * CLOSE, evidence=self.setting())

        for state, value in {**self.values, **ends}.items():
            expect("wrong-state-value", state, values.get(state), value)
        for state in mdp.states:
            if row := mdp.row(state, values, self.discount):
                returned = {action: qualities.get((state, action)) for action in row}
                expect("q-values-disagree-with-values", state, returned, row)
                expect("value-is-not-best-q-value", state, values.get(state), max(row.values()))
            if row or state in policy:
                self._judge_action(state, row, policy)
        current_test().trace.append(lambda: f"{self.setting().text()}\nYour values: {show(values)}")

    def _judge_action(self, state: Any, row: dict[Any, float], policy: dict[Any, Any]) -> None:
        best = [action for action in row if row[action] >= max(row.values()) - CLOSE]
        played = policy.get(state)
        if not any(same(played, action) for action in best):
            code = "planned-policy-not-greedy" if state in policy else "planned-policy-lacks-state"
            verdict = message(code, action=show(played), state=show(state), row=show(row))
            raise Wrong(verdict, (state, played), evidence=self.setting())


def right_values(mdp: CountedMDP, discount: float) -> Values | None:
    """Return None if the values do not settle."""
    values = dict.fromkeys(mdp.states, 0.0)
    for _ in range(300):
        before = dict(values)
        for state in mdp.states:
            values[state] = max(mdp.row(state, values, discount).values(), default=0.0)
        if all(abs(values[state] - before[state]) < 1e-10 for state in values):
            return values
    return None
