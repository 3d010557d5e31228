"""The vocabulary of Markov decision processes (MDPs).

States and actions are any hashable values. An end state is a state with no action.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from ai.reinforcement.policies import Policy as Policy
from ai.reinforcement.policies import RandomPolicy as RandomPolicy

State: TypeAlias = Hashable
NextState: TypeAlias = State
Action: TypeAlias = Hashable
Transition: TypeAlias = float  # a probability
Reward: TypeAlias = float

S = TypeVar("S", bound=State)

# Keys are typed Any because a dict[str, ...] is not a dict[Hashable, ...] to a type checker.
Outcomes: TypeAlias = dict[Any, tuple[Transition, Reward]]  # by next state
MDPMapping: TypeAlias = dict[Any, dict[Any, Outcomes]]  # by state, then by action
PolicyMapping: TypeAlias = dict[Any, Any]  # the action of each state
ValuesMapping: TypeAlias = dict[Any, float]  # the value of each state
QualitiesMapping: TypeAlias = dict[tuple[S, Any], float]  # by (state, action)

END = "end"
"""The state after the last step, in problems that have no such state of their own."""


class MDPProblem(Protocol):
    @property
    def states(self) -> Collection[Any]:
        """Every state, end states included."""

    def actions_from_state(self, state: Any) -> Set[Any]: ...

    def outcomes_from_state_and_action(
        self, state: Any, action: Any
    ) -> Mapping[Any, tuple[Transition, Reward]]: ...


@dataclass
class StateActionNextStateMetric:
    """What was seen of one (state, action, next state)."""

    counter: int = 0
    reward_sum: float = 0.0


def merge_outcomes(branches: Iterable[tuple[NextState, Transition, Reward]]) -> Outcomes:
    """Where branches share a next state, add their probabilities and average their rewards."""
    outcomes: Outcomes = {}
    for next_state, probability, reward in branches:
        if next_state in outcomes:
            so_far, mean = outcomes[next_state]
            total = so_far + probability
            outcomes[next_state] = (
                total,
                mean + (float(reward) - float(mean)) * probability / total,
            )
        elif probability != 0:
            outcomes[next_state] = (probability, reward)
    return outcomes
