"""The frames of a run, counted, for a check that may stop it."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.tabular_mdp import Floats, Indices

if TYPE_CHECKING:
    from ai.reinforcement.engine.job import Job


class Tally(NamedTuple):
    """A row for each (state, action, next state) that was seen, in that order, by their numbers."""

    states: Indices
    actions: Indices
    next_states: Indices
    counts: Floats
    rewards: Floats
    """Their mean."""
    variances: Floats
    lowest_rewards: Floats
    highest_rewards: Floats


class Progress(NamedTuple):
    job: "Job"
    rounds: int
    steps: int
    tally: Tally
    snapshot: Snapshot
    epsilon: float


class Until(Protocol):
    """A check that stops a run, such as `Precision`."""

    def begin(self, job: "Job") -> int:
        """Forget any earlier run. Return the number of rounds after which to look first."""

    def look(self, progress: Progress) -> int | None:
        """Return the number of rounds after which to look again, or None to stop."""
