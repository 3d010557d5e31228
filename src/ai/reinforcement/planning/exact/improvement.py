"""The loop of policy iteration, in floats or in decimals."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import numpy as np

from ai.reinforcement.planning.errors import UnboundedError, UnsureError
from ai.reinforcement.planning.exact import undiscounted
from ai.reinforcement.planning.exact.chains import Bounded, chain_values
from ai.reinforcement.planning.exact.graph import distances_to, heading
from ai.reinforcement.planning.model import TINY, Model, Numbers
from ai.reinforcement.tabular_mdp import Indices, Mask


class Judged(NamedTuple):
    """A policy, and what each pair would gain over it. A gain within its margin may be noise."""

    policy: Indices
    values: Numbers
    qualities: Numbers
    gains: Numbers
    margins: Numbers

    @property
    def is_tied(self) -> Mask:
        is_tied: Mask = self.gains >= -self.margins
        is_tied[self.policy] = True
        return is_tied


def improve_until_stable(model: Model, policy: Indices) -> Judged:
    return deque(improvements(model, policy), maxlen=1).pop()


def improvements(model: Model, policy: Indices) -> Iterator[Judged]:
    """Yield better and better policies. No action is provably better than those of the last."""
    judged = _judge(model, policy)
    if model.discount == 1 and (judged.values < 0).any():
        free_policy, can_wait = undiscounted.waiting(model)
        if (would_wait := can_wait & (judged.values < 0)).any():
            judged = _judge(model, np.where(would_wait, free_policy, policy))
    for step in count(1):
        yield judged
        best = model.greedy(judged.gains - judged.margins)
        gains = judged.gains[best] > judged.margins[best]
        if not gains.any():
            return
        policy = np.where(gains, best, judged.policy)
        if step % 3 == 2:
            policy = _with_a_leap(model, judged, policy)
        judged = _judge(model, policy)


def _evaluate(model: Model, policy: Indices) -> Bounded:
    values, errors = chain_values(model.keeping(policy), "a policy earns for ever")
    return Bounded(
        values, errors + model.rounding * abs(values) + (0 if model.is_decimal else TINY)
    )


def _judge(model: Model, policy: Indices) -> Judged:
    values, errors = _evaluate(model, policy)
    qualities = model.qualities(values)
    blur = model.rounding * abs(model.rewards) + model.expected(model.discount * errors)
    if not (abs(qualities) < np.inf).all():
        raise UnsureError
    gains = qualities - values[model.owners]
    gains[policy] = 0
    qualities[abs(qualities) <= model.rounding * abs(model.rewards)] = 0
    return Judged(policy, values, qualities, gains, blur + errors[model.owners])


def _with_a_leap(model: Model, judged: Judged, improved: Indices) -> Indices:
    """Send states towards a gain that would pay for their trip, and keep what proves better.

    Good news would otherwise travel a few states an evaluation, and a chain may have 100,000.
    """
    hopes, is_news = judged.qualities[improved], improved != judged.policy
    gains = judged.gains[improved].astype(float)
    losses = np.maximum(-judged.gains - judged.margins, 0).astype(float)
    probabilities = model.probabilities.astype(float)
    trips = losses[model.pairs] / probabilities
    # Where the policy merely slips, it is not on its way already.
    trips[(model.pairs == judged.policy[model.origins]) & (probabilities < 0.5)] = np.inf
    shortfalls = distances_to(model, np.where(is_news, gains.max() - gains, np.inf), trips)
    limits = np.minimum(shortfalls, gains.max())[model.origins]
    is_on_the_way = model.any_by_pair(trips + shortfalls[model.next_states] <= limits)
    leap, arrives = heading(model, is_news, np.where(is_on_the_way, 0, np.inf))
    leap = np.where(arrives & ~is_news, leap, improved)
    if (leap == improved).all():
        return improved
    with suppress(UnboundedError, UnsureError):
        values, errors = _evaluate(model, leap)
        is_better = values - errors > judged.values + judged.margins[judged.policy] / 2
        return np.where(is_better & (values >= hopes), leap, improved)
    return improved
