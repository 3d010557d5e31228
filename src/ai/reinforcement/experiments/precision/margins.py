"""How far the answer of the counted MDP may lie from the true one.

Each pair's mean target, r + gamma * V(s'), has a sampling error. To first order, a quality's error
is the sum of those errors over the pairs that follow it: (I - gamma P)^-1 carries them.
"""

from typing import Any

import numpy as np

from ai.reinforcement.experiments.precision.counted import Counted
from ai.reinforcement.experiments.precision.possible import Possible
from ai.reinforcement.planning.exact.chains import exact_values
from ai.reinforcement.planning.model import Model
from ai.reinforcement.tabular_mdp import Floats

ALMOST_1 = 1 - 1e-9  # for the discount, so that a free loop leaves the system solvable


class Margins:
    """`shares` gives, for each pair, how often the policy of `qualities` plays it in its state."""

    def __init__(
        self,
        counted: Counted,
        possible: Possible,
        discount: float,
        qualities: Floats,
        shares: Floats,
    ) -> None:
        self._model = model = Model.of(counted.mdp, min(discount, ALMOST_1))
        self._counted, self._qualities, self._shares = counted, qualities, shares
        discounted_values = discount * self._by_state(qualities)
        targets = model.payments + discounted_values[model.next_states]
        means = model.mean_by_pair(targets)
        deviations = targets - means[model.pairs]
        self._variances = model.mean_by_pair(deviations**2 + counted.reward_variances)
        self._reach = possible.reach(discounted_values, means)
        self._ahead = self._visits_ahead() if model.is_small else None

    def at(self, quantile: float, *, is_chosen: bool) -> Floats:
        """Return a margin for each pair.

        `is_chosen` says that the policy was picked as the best.
        """
        tries, model = self._counted.tries, self._model
        alone = score_margin(self._variances, self._reach, tries, quantile)
        own = np.where(self._counted.is_tried, (alone / quantile) ** 2, 0.0)
        if self._ahead is None:  # the deviations are added as if all went the same way
            margins: Floats = np.sqrt(own) + self._carried(self._by_state(np.sqrt(own)))
        else:
            again = self._ahead[np.arange(len(own)), model.owners] * self._shares
            later = self._ahead**2 @ self._by_state(self._shares * own)
            margins = np.sqrt(own * (1 + 2 * again) + later)
        margins *= quantile
        if not is_chosen:
            return margins
        # An action that looks second best may really be the best.
        highest = self._qualities + margins
        best = model.highest(highest)
        chosen = highest[model.greedy(self._qualities)]
        margins += self._carried(np.maximum(best - chosen, 0))
        return margins

    def _by_state(self, by_pair: Floats) -> Floats:
        return np.add.reduceat(self._shares * by_pair, self._model.first_pair[:-1])

    def _carried(self, by_state: Floats) -> Floats:
        """For each pair, return the discounted sum of these amounts over the states that follow."""
        model = self._model
        if self._ahead is not None:
            carried: Floats = self._ahead @ by_state
            return carried
        pairs = np.arange(len(self._shares))
        chain = model.mixing(np.arange(model.nb_states + 1), model.owners, pairs, self._shares)
        return model.expected(exact_values(chain.with_rewards(by_state)))

    def _visits_ahead(self) -> Any:
        """For each pair and state, return the discounted number of later visits."""
        model = self._model
        step = np.zeros((len(self._shares), model.nb_states))
        step[model.pairs, model.next_states] = model.discount * model.probabilities
        step[:, model.is_end] = 0
        by_state = np.add.reduceat(self._shares[:, None] * step, model.first_pair[:-1])
        return step @ np.linalg.inv(np.eye(model.nb_states) - by_state)


def of_probabilities(counted: Counted, quantile: float) -> Floats:
    """For each pair, return the margin of the least certain of its probabilities."""
    mdp, tries = counted.mdp, counted.tries
    spreads = np.maximum.reduceat(mdp.weights * (1 - mdp.weights), mdp.first_outcome[:-1])
    return np.where(counted.is_tried, score_margin(spreads, 1.0, tries, quantile), 0.0)


def score_margin(
    variances: Floats, reach: Floats | float, tries: Floats, quantile: float
) -> Floats:
    """Return the margin of a mean whose samples can lie as far as `reach` from it.

    This is Wilson's score interval. Unlike quantile * deviation, it stays valid when the farthest
    outcome is so rare that it was met seldom or never.
    """
    rare = quantile**2 * reach / (2 * tries)
    margins: Floats = np.minimum(rare + np.sqrt(quantile**2 * variances / tries + rare**2), reach)
    return margins
