"""What can be recorded of a run: a `History` for learning curves, and what `Precision` is shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from math import fsum
from typing import Any, NamedTuple, Protocol

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import QualitiesMapping
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask


@dataclass
class Snapshot:
    """What an agent knew at one moment. The dicts are built only when they are asked for."""

    pairs: Sequence[tuple[Any, Any]]
    numbers: Floats
    is_tried: Mask
    transitions: Callable[[], dict[str, Any]]
    """It returns the agent's tables of transitions, by name."""

    def qualities(self) -> QualitiesMapping[Any]:
        return dict(
            compress(zip(self.pairs, self.numbers.tolist(), strict=True), self.is_tried.tolist())
        )

    def exported(self, export: Callable[..., Any]) -> Any:
        return export(self.qualities(), **self.transitions())


class Tally(NamedTuple):
    """The counted transitions of a run, with a row for each (state, action, next state)."""

    state_names: Sequence[Any]
    action_names: Sequence[Sequence[Any]]
    """Each state has its list. The columns below hold positions in these two lists."""
    states: Indices
    actions: Indices
    next_states: Indices
    counts: Floats
    rewards: Floats
    """Each is the mean reward of its row."""
    variances: Floats
    lowest_rewards: Floats
    highest_rewards: Floats


class Progress(NamedTuple):
    rounds: int
    steps: int
    tally: Tally
    qualities: QualitiesMapping[Any]
    epsilon: float


class Until(Protocol):
    """A check that stops a run, such as `Precision`."""

    def begin(self, job: Any) -> int:
        """Forget any earlier run. Return the number of rounds after which to look first."""

    def look(self, progress: Progress) -> int | None:
        """Return the number of rounds after which to look again, or None to stop."""


class History:
    """Pass one to a learner as `history=`, and read it afterwards. It changes no result.

    `rounds` lists the numbers of rounds after which to keep the learner's estimate.
    """

    def __init__(self, rounds: Iterable[int] = ()) -> None:
        self.wanted = sorted({arguments.whole("rounds", count) for count in rounds})
        self.snapshots: dict[int, Snapshot] = {}
        self.export: Callable[..., Any] = dict
        self.returns: Floats = np.zeros(0)
        """For each round, it holds the total reward of the episode from the start state."""
        self.lengths: Floats = np.zeros(0)
        """For each round, it holds the steps of that episode. With `starts=`, both are means."""
        self.nb_steps = 0
        """The steps of the whole run."""

    @property
    def rounds(self) -> list[int]:
        """Return the wanted numbers of rounds that the run reached."""
        return list(self.snapshots)

    @property
    def estimates(self) -> list[Any]:
        """Return what the learner would have returned after each of `rounds`."""
        return [snapshot.exported(self.export) for snapshot in self.snapshots.values()]

    def errors(self, target: QualitiesMapping[Any]) -> Floats:
        """Return the root mean square error of the qualities after each of `rounds`.

        It covers the pairs of `target`, in which one that was not tried counts as 0.
        """
        pairs, squares = None, []
        for snapshot in self.snapshots.values():
            if snapshot.pairs is not pairs:
                pairs = snapshot.pairs
                rights = np.array([target.get(pair, np.nan) for pair in pairs])
                counted = np.flatnonzero(~np.isnan(rights))
                never_met = fsum(target[pair] * target[pair] for pair in target.keys() - pairs)
            gaps = (np.where(snapshot.is_tried, snapshot.numbers, 0.0) - rights)[counted]
            squares.append((gaps @ gaps + never_met) / max(len(target), 1))
        errors: Floats = np.sqrt(squares)
        return errors
