"""Judge a planner against values worked out by hand."""

from collections.abc import Mapping, Set
from typing import Any

from ai.reinforcement.mdp_types import MDPProblem, Outcomes
from ai.reinforcement.tabular_mdp import MDPFromMapping
from ai.reinforcement.testing import shapes
from ai.reinforcement.testing.verdicts import Endless, Wrong, WrongType, expect, show

MAX_LOOKS = 30_000  # at one state
CLOSE = 1e-6


class CountedMDP:
    """An MDP, or its mapping, that notices when it is read for ever."""

    def __init__(self, problem: Any) -> None:
        is_mapping = isinstance(problem, Mapping)
        self._mdp: MDPProblem = MDPFromMapping(problem) if is_mapping else problem
        self.states = list(self._mdp.states)
        self._choices = {
            state: {
                action: dict(self._mdp.outcomes_from_state_and_action(state, action))
                for action in self._mdp.actions_from_state(state)
            }
            for state in self.states
        }
        self._nb_looks = 0
        self.text = type(problem).__name__
        if is_mapping:
            rows = (f"\n  {show(state)}: {show(choices)}" for state, choices in problem.items())
            self.text = f"the MDP{''.join(rows)}\n"

    def actions_from_state(self, state: Any) -> Set[Any]:
        self._nb_looks += state == self.states[0]
        if self._nb_looks > MAX_LOOKS:
            raise Endless(f"state {state!r} was visited {MAX_LOOKS:,} times, with no result")
        return set(self._choices[state])

    def outcomes_from_state_and_action(self, state: Any, action: Any) -> Outcomes:
        return self._choices[state][action]


def check_planner(
    planner: shapes.Function, problem: Any, discount: float, values: Mapping[Any, float]
) -> None:
    """`values` gives the right value of some or all of the states."""
    mdp = CountedMDP(problem)
    setting = f"At discount {discount}, on {mdp.text}".rstrip() + "\n"
    result = planner(mdp, discount)
    shapes.with_fields(planner, result, "Solution", "values", "qualities", "policy_mapping")
    if not isinstance(result.values, Mapping):
        raise WrongType(planner, "as values a dict {state: number}", result.values)
    qualities = shapes.as_qualities(planner, result.qualities, "as qualities ")
    mapping = shapes.as_policy(planner, result.policy_mapping, "as policy_mapping ")
    ends = {state: 0.0 for state in mdp.states if not mdp.actions_from_state(state)}
    got = {**ends, **result.values}
    for state, value in {**values, **ends}.items():
        expect(f"{setting}V({show(state)})", got.get(state), value, tolerance=CLOSE)

    for state in mdp.states:
        row = {}
        for action in mdp.actions_from_state(state):
            outcomes = mdp.outcomes_from_state_and_action(state, action).items()
            row[action] = sum(p * (r + discount * got.get(to, 0)) for to, (p, r) in outcomes)
        returned = {action: qualities.get((state, action)) for action in row}
        if row:
            what = f"{setting}By your own values, the qualities of {show(state)}"
            expect(what, returned, row, tolerance=CLOSE)
            what = f"{setting}As its best quality, V({show(state)})"
            expect(what, got.get(state), max(row.values()), tolerance=CLOSE)
        best = [action for action in row if row[action] >= max(row.values()) - CLOSE]
        if not (state in mapping and mapping[state] in best) and (row or state in mapping):
            found = f"plays {show(mapping[state])}" if state in mapping else "has no action"
            raise Wrong(
                f"{setting}Your policy {found} in {show(state)}, whose qualities are {show(row)}.",
                ("policy", state),
            )
