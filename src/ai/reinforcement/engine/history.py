"""The record of a run, for learning curves."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ai.reinforcement import arguments
from ai.reinforcement.tabular_mdp import Floats


class History:
    """Pass one to a learner as `history=`, and read it afterwards. It changes no result.

    `rounds` lists the numbers of rounds after which to keep the learner's estimate.
    """

    def __init__(self, rounds: Iterable[int] = ()) -> None:
        self.wanted = sorted({arguments.whole("rounds", count) for count in rounds})
        self.readers: dict[int, Callable[[], Any]] = {}
        self.returns: Floats = np.zeros(0)
        """For each round, the sum of the rewards of its episode from the start state."""
        self.lengths: Floats = np.zeros(0)
        """For each round, the number of steps of that episode. With `starts=`, both are means."""
        self.nb_steps = 0
        """The steps of the whole run."""

    @property
    def rounds(self) -> list[int]:
        """The wanted numbers of rounds that the run reached."""
        return list(self.readers)

    @property
    def estimates(self) -> list[Any]:
        """What the learner would have returned after each of `rounds`."""
        return [read() for read in self.readers.values()]
