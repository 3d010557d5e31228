"""The record of a run, for learning curves."""

from collections.abc import Callable, Iterable
from math import fsum
from typing import Any

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.engine.snapshot import Snapshot
from ai.reinforcement.mdp_types import QualitiesMapping
from ai.reinforcement.tabular_mdp import Floats


class History:
    """Pass one to a learner as `history=`, and read it afterwards. It changes no result.

    `rounds` lists the numbers of rounds after which to keep the learner's estimate.
    """

    def __init__(self, rounds: Iterable[int] = ()) -> None:
        self.wanted = sorted({arguments.whole("rounds", count) for count in rounds})
        self.snapshots: dict[int, Snapshot] = {}
        self.export: Callable[[Snapshot], Any] = Snapshot.qualities
        self.returns: Floats = np.zeros(0)
        """For each round, the sum of the rewards of its episode from the start state."""
        self.lengths: Floats = np.zeros(0)
        """For each round, the number of steps of that episode. With `starts=`, both are means."""
        self.nb_steps = 0
        """The steps of the whole run."""

    @property
    def rounds(self) -> list[int]:
        """The wanted numbers of rounds that the run reached."""
        return list(self.snapshots)

    @property
    def estimates(self) -> list[Any]:
        """What the learner would have returned after each of `rounds`."""
        return [self.export(snapshot) for snapshot in self.snapshots.values()]

    def errors(self, target: QualitiesMapping[Any]) -> Floats:
        """The root mean square error of the qualities after each of `rounds`.

        It covers the pairs of `target`, in which one that was not tried counts as 0.
        """
        if not self.snapshots:
            return np.zeros(0)
        pairs = next(iter(self.snapshots.values())).pairs
        rights = np.array([target.get(pair, np.nan) for pair in pairs])
        counted = np.flatnonzero(~np.isnan(rights))
        rights = rights[counted]
        never_met = fsum(target[pair] * target[pair] for pair in target.keys() - pairs)
        gaps = (snapshot.flat_qualities()[counted] - rights for snapshot in self.snapshots.values())
        errors: Floats = np.sqrt([(gap @ gap + never_met) / max(len(target), 1) for gap in gaps])
        return errors
