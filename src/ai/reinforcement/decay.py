"""A schedule for a step size or for epsilon."""

from dataclasses import dataclass, field

from ai.reinforcement._support import arguments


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
