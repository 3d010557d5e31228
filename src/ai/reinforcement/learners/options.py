"""The options that every learner takes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypedDict

from ai.reinforcement._support import arguments
from ai.reinforcement.learners.history import History, Until


@dataclass(frozen=True)
class Decay:
    """Goes from `start` towards `end`, and is half way there at count `halfway`.

        value(count) = end + (start - end) * halfway / (halfway + count)

    A step size counts the earlier updates of its pair, and epsilon counts the earlier rounds.
    `Decay(1, 0, halfway=1)` is 1/N. With `end=0`, the steps sum to infinity and their squares do
    not, which is what convergence needs.
    """

    start: float
    end: float = 0.0
    halfway: float = 100.0
    scale: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", arguments.fraction("start", self.start))
        object.__setattr__(self, "end", arguments.fraction("end", self.end))
        object.__setattr__(self, "halfway", arguments.positive("halfway", self.halfway))
        object.__setattr__(self, "scale", (self.start - self.end) * self.halfway)

    def at(self, count: float) -> float:
        return self.end + self.scale / (self.halfway + count)


ONE_OVER_N = Decay(1.0, 0.0, halfway=1.0)  # 1 / (1 + count), so the Nth update has step 1/N

LearningRate: TypeAlias = float | Decay | None
"""A fixed step size, a schedule, or None for 1/N."""


class Options(TypedDict, total=False):
    starts: Iterable[Any] | None
    """The states that each round plays from, in place of all the known ones."""
    max_steps: int | None
    """Truncate each episode after this many steps. The last target still bootstraps."""
    initial_quality: float
    """The Q-value of a pair before its first update."""
    epsilon: Decay | None
    """Set the policy's epsilon at the start of each round."""
    history: History | None
    until: Until | None
    """A `Precision`, which stops the run once its error is known to be small enough."""
    progress: bool | None
    """Show a progress bar. By default, only long runs on a terminal do."""
    compiled: bool | None
    """True compiles whenever possible, and False never does. By default, long runs compile."""
