"""The vocabulary of environments: an agent may act in one, but cannot read its probabilities."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, runtime_checkable

from ai.reinforcement.mdp_types import Policy, Reward, S, Transition

Outcome: TypeAlias = tuple[S, Reward]  # one drawn (next state, reward)


class Frame(NamedTuple):
    """One step of an episode."""

    state: Any
    action: Any
    reward: Reward
    next_state: Any


@dataclass
class OutcomesForChoice(Generic[S]):
    """Outcomes and their probabilities, as the two parallel lists that a weighted draw takes."""

    outcomes: list[Outcome[S]] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)


class Environment(Protocol[S]):
    """A class that inherits from this one has only the first two methods to write."""

    def actions_from_state(self, state: S) -> Set[Any]: ...

    def outcome_from_state_and_action(self, state: S, action: Any) -> Outcome[S]: ...

    def is_end_state(self, state: S) -> bool:
        return not self.actions_from_state(state)

    def yield_frame_in_episode(self, state: S, policy: Policy) -> Iterator[Frame]:
        """Play from `state` to a terminal state, one frame each time that one is asked for."""
        while not self.is_end_state(state):
            action = policy.action_from_state(state, self.actions_from_state(state))
            next_state, reward = self.outcome_from_state_and_action(state, action)
            yield Frame(state, action, reward, next_state)
            state = next_state


@runtime_checkable
class LiveEnvironment(Protocol):
    """An environment that picks its own starts, and may cut its own episodes."""

    only_start: Any
    """What stands for every start, as a learner's `state_`."""
    is_cut: bool
    """Whether the latest step ran out of time."""

    def reset(self) -> Any:
        """Begin an episode, and return its first state."""
