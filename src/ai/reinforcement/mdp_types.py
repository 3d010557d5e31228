"""The vocabulary of Markov decision processes (MDPs).

States and actions are any hashable values. A terminal state is a state with no action.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from math import floor
from typing import Any, Protocol, Self, TypeAlias, TypeVar, runtime_checkable

from ai.reinforcement._support.choosing import NO_ACTION_TO_PLAY
from ai.reinforcement._support.ordering import in_fixed_order
from ai.reinforcement._support.random_stream import RandomStream
from ai.reinforcement._support.stock import stock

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
        """Return every state, terminal states included."""

    def actions_from_state(self, state: Any) -> Set[Any]: ...

    def outcomes_from_state_and_action(
        self, state: Any, action: Any
    ) -> Mapping[Any, tuple[Transition, Reward]]: ...


@runtime_checkable
class HasStarts(Protocol):
    """An MDP that says where episodes begin: equally likely states, or each one's probability."""

    @property
    def starts(self) -> Collection[Any]: ...


@runtime_checkable
class HasStart(Protocol):
    @property
    def start(self) -> Any: ...


class Policy(Protocol):
    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        """Pick one of `actions`, which are those that `state` offers."""


@stock
class RandomPolicy:
    """Plays each action with the same probability."""

    def __init__(self, *, seed: int | None = None) -> None:
        self.random_stream = RandomStream.from_seed(seed, "policy")
        self._sorted: dict[frozenset[Any], tuple[Any, ...]] = {}  # each set is sorted only once

    def action_from_state(self, state: Any, actions: Collection[Any]) -> Any:
        if (offered := frozenset(actions)) not in self._sorted:
            if not offered:
                raise ValueError(NO_ACTION_TO_PLAY)
            self._sorted[offered] = in_fixed_order(offered)
        ordered = self._sorted[offered]
        if len(ordered) == 1:
            return ordered[0]
        return ordered[floor(next(self.random_stream.draws) * len(ordered))]

    def action_probabilities(self, state: Any, actions: Collection[Any]) -> dict[Any, float]:
        return dict.fromkeys(actions, 1 / len(actions))


@dataclass
class StateActionNextStateMetric:
    """What was seen of one (state, action, next state)."""

    counter: int = 0
    reward_sum: float = 0.0


class Branches(list[tuple[NextState, tuple[Transition, Reward]]]):
    """The items of `Outcomes`, except that one next state may appear with several rewards.

    Planning needs only the mean of those rewards, but an environment must draw a real one.
    """

    @classmethod
    def of(cls, rows: Iterable[tuple[NextState, Transition, Reward]]) -> Self:
        """Add up the rows that have the same next state and the same reward."""
        totals: dict[tuple[NextState, Reward], Transition] = {}
        for next_state, probability, reward in rows:
            if probability != 0:
                totals[next_state, reward] = totals.get((next_state, reward), 0) + probability
        return cls((next_state, (total, reward)) for (next_state, reward), total in totals.items())

    def merged(self) -> Outcomes:
        """Where branches share a next state, add their probabilities and average their rewards."""
        outcomes: Outcomes = {}
        for next_state, (probability, reward) in self:
            if next_state in outcomes:
                so_far, mean = outcomes[next_state]
                total = so_far + probability
                outcomes[next_state] = total, mean + (reward - mean) * probability / total
            else:
                outcomes[next_state] = probability, reward
        return outcomes


def merge_outcomes(rows: Iterable[tuple[NextState, Transition, Reward]]) -> Outcomes:
    return Branches.of(rows).merged()
