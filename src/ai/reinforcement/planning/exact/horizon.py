"""How many steps a good policy can take: an error made at each step adds up that many times."""

import numpy as np

from ai.reinforcement.planning.model import Model, Numbers


class Horizon:
    """A discount limits the steps that count. So does a cost on every step but the last."""

    def __init__(self, model: Model) -> None:
        self._of_discount = 1 / (1 - model.discount) if model.discount < 1 else np.inf
        ending, plays = model.expected(1 * model.is_end), ~model.is_end[model.owners]
        may_end = plays & (ending > 0)
        self._cost = -model.rewards[plays & ~may_end].max(initial=-np.inf)
        if self._cost == np.inf:
            self._cost = abs(model.rewards).max() or 1
        # Ending earns at most this on top, so a total is at most bonus - cost * steps.
        self._bonus = ((model.rewards[may_end] + self._cost) / ending[may_end]).max(initial=0)

    def steps(self, values: Numbers) -> Numbers:
        """Return the most, from each state, for any policy that earns at least these values."""
        if self._cost <= 0:
            return np.full(len(values), self._of_discount)
        steps: Numbers = np.minimum((self._bonus - values) / self._cost, self._of_discount)
        return steps

    def error(self, values: Numbers, change: float) -> Numbers:
        """Return how far from optimal these values are, if a backup changes none by
        more than that.
        """
        steps = self.steps(values) if change <= self._cost / 2 else np.full(1, np.inf)
        # Values that may be wrong by half the cost of each step may hide twice as many steps.
        errors: Numbers = change * np.minimum(2 * steps, self._of_discount)
        return errors
