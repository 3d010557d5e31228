"""What a learner's rule works on.

The engine numbers the states, and numbers the actions of each state from 0. So
`qualities[state]` is a row of numbers, and `qualities[state][action]` is Q(s, a). The row of an
end state is a single 0.
"""

from collections.abc import Iterator, MutableSequence
from dataclasses import dataclass
from typing import Protocol

from ai.reinforcement.decay import Decay
from ai.reinforcement.engine.storage import PairTable, argmax, per_pair, quality_table


class NumberedPolicy(Protocol):
    """The policy being played, as a rule sees it."""

    @property
    def mapped(self) -> MutableSequence[int]:
        """The mapped action of each state, or UNMAPPED."""

    @property
    def draws(self) -> Iterator[float]: ...

    @property
    def tie_draws(self) -> Iterator[float]:
        """The same as `draws`, but always 0 if the policy has no generator of its own."""

    def get_epsilon(self) -> float: ...

    def set_epsilon(self, epsilon: float) -> None: ...


@dataclass(kw_only=True)
class Agent:
    """A learner subclasses this, writes `learn`, and declares any other table as a field."""

    looks_ahead = False
    """Whether `learn` waits for the next action."""
    steers = False
    """Whether each update makes the policy greedy in that state."""
    needs_whole_episodes = False

    discount: float
    step_size: Decay
    policy: NumberedPolicy
    qualities: PairTable[float] = quality_table()
    counts: PairTable[float] = per_pair(0.0)  # floats, because they enter the step size

    def __post_init__(self) -> None:
        self.steers = type(self).steers  # read at every step, and an instance answers faster

    def learn(
        self, state: int, action: int, reward: float, next_state: int, next_action: int
    ) -> None:
        """Learn from one step. `next_action` means something only if the agent looks ahead."""

    def finish_episode(self, last_state: int, last_action: int) -> None:
        """Learn what had to wait. If the episode was cut, `last_state` is not an end state."""

    def move_towards(self, state: int, action: int, target: float) -> None:
        """Q(s, a) <- Q(s, a) + step size * (target - Q(s, a))"""
        row, counts = self.qualities[state], self.counts[state]
        row[action] += self.step_size.at(counts[action]) * (target - row[action])
        counts[action] += 1.0
        if self.steers:
            self.policy.mapped[state] = argmax(row, next(self.policy.tie_draws))

    def make_greedy(self, state: int) -> None:
        self.policy.mapped[state] = argmax(self.qualities[state], next(self.policy.tie_draws))
