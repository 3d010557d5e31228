"""The MDP that a student's planner is given."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping, Set
from typing import Any

from ai.reinforcement.mdp_types import MDPMapping, Outcomes
from ai.reinforcement.tabular_mdp import tabulate
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.evidence import edge_case_notes
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import Endless, show

MAX_LOOKS = 30_000  # at one state
MAX_EVALUATIONS = 1_001  # by the library, each of which is slow


class CountedMDP:
    """An MDP, or its mapping, that notices when it is read for ever."""

    def __init__(self, problem: Any) -> None:
        self.mapping: MDPMapping = problem if isinstance(problem, dict) else _mapping_of(problem)
        self._first_state = next(iter(self.mapping))
        self._looks, self._nb_evaluations = Counter[Any](), 0
        self._patience = current_test().patience

    @property
    def states(self) -> list[Any]:
        self._nb_evaluations += sys._getframe(1).f_code is tabulate.__code__
        if self._nb_evaluations > MAX_EVALUATIONS * self._patience:
            raise Endless(message("too-many-evaluations", count=MAX_EVALUATIONS))
        return list(self.mapping)

    def __repr__(self) -> str:
        return "<the MDP>"

    def actions_from_state(self, state: Any) -> Set[Any]:
        self._count(state, "actions")
        return frozenset(self.mapping[state])

    def outcomes_from_state_and_action(self, state: Any, action: Any) -> Outcomes:
        self._count(state, ("outcomes", action))
        return dict(self.mapping[state][action])

    def _count(self, state: Any, what: Any) -> None:
        if state == self._first_state:
            self._looks[what] += 1
            if self._looks[what] > MAX_LOOKS * self._patience:
                raise Endless(message("too-many-visits", state=repr(state), count=MAX_LOOKS))

    def row(self, state: Any, values: Mapping[Any, float], discount: float) -> dict[Any, float]:
        """Return the right quality of each action of the state, given the values."""
        return {
            action: sum(p * (r + discount * values.get(to, 0)) for to, (p, r) in outcomes.items())
            for action, outcomes in self.mapping[state].items()
        }

    def with_numbers(self, named: Callable[[str, float], float]) -> "CountedMDP":
        """Return the same, with `named(name, number)` for each probability and reward."""

        def outcome(step: tuple[Any, Any, Any], p: float, r: float) -> tuple[float, float]:
            return named(f"p{show(step)}", p), named(f"r{show(step)}", r)

        return CountedMDP(
            {
                s: {a: {to: outcome((s, a, to), *row[a][to]) for to in row[a]} for a in row}
                for s, row in self.mapping.items()
            }
        )

    @property
    def text(self) -> str:
        lines = [
            f"  {show(state)}, {show(action)} -> "
            + ", or ".join(_outcome_text(to, *numbers) for to, numbers in outcomes.items())
            for state, row in self.mapping.items()
            for action, outcomes in row.items()
        ]
        if len(lines) > 10:
            lines[8:] = [f"  ... {len(lines) - 8} more ..."]
        actions = dict.fromkeys(action for row in self.mapping.values() for action in row)
        return "\n".join(["the MDP", *lines, *edge_case_notes(self.states, actions), ""])


def _outcome_text(next_state: Any, probability: float, reward: float) -> str:
    text = f"{show(next_state)} with reward {show(reward)}"
    return text if probability == 1 else f"{text} (probability {show(probability)})"


def _mapping_of(mdp: Any) -> MDPMapping:
    return {
        state: {
            action: dict(mdp.outcomes_from_state_and_action(state, action))
            for action in sorted(mdp.actions_from_state(state), key=repr)
        }
        for state in mdp.states
    }
