"""What an episode is played in."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import Protocol

NO_ACTION = -1
CUT_MESSAGE = (
    "an episode was cut before it ended, and Monte Carlo needs whole episodes. "
    "Remove max_steps or the environment's time limit, as in "
    "gymnasium.make(name, max_episode_steps=-1), or use a learner that bootstraps"
)


class CutEpisodeError(ValueError):
    """A Monte Carlo learner met an episode that stopped before an end state."""


class World(Protocol):
    """An environment and the policy that plays in it, with states and actions numbered."""

    @property
    def is_end(self) -> Sequence[bool]: ...

    def begin(self, start: int) -> tuple[int, int]:
        """The first state and action of a new episode."""

    def move(self, state: int, action: int) -> tuple[int, float]:
        """The next state and the reward."""

    def choose(self, state: int) -> int:
        """The action played next, or NO_ACTION if the environment cuts the episode here."""

    def imagine(self, state: int) -> int:
        """The action that would have been played, had the episode not been cut."""


@dataclass
class Starts:
    """The states that each round plays from."""

    states: MutableSequence[int]
    count: MutableSequence[int]  # of one item, because it changes
    is_new: MutableSequence[int]  # whether a state joins them when it is met

    def add(self, state: int) -> None:
        self.is_new[state] = False
        self.states[self.count[0]] = state
        self.count[0] += 1
