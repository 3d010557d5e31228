"""The values of a Markov chain, which is what an MDP becomes once its policy is fixed.

    V = r + gamma * P V

Whatever a guess leaves unexplained in this equation is paid again at every step of an episode.
So solving once more, with that as the reward, bounds the error of the guess.
"""

from typing import NamedTuple

import numpy as np

from ai.reinforcement.planning.errors import UnboundedError, UnsureError
from ai.reinforcement.planning.exact.elimination import (
    LEAST_DIGITS,
    digits_lacking,
    eliminate,
    with_digits,
)
from ai.reinforcement.planning.exact.graph import traps
from ai.reinforcement.planning.exact.linear import Solver, solvers
from ai.reinforcement.planning.model import ROUNDING, Model, Numbers
from ai.reinforcement.tabular_mdp import Floats, Mask

PRECISION = 1e-9  # the largest error accepted: relative, or absolute for values below 1
SPARE = 10**7  # decimals are asked for that much better, which fills a float


class Bounded(NamedTuple):
    values: Numbers
    errors: Numbers


def is_precise(values: Numbers, errors: Numbers, tolerance: float = PRECISION) -> bool:
    is_close = (errors <= max(tolerance, PRECISION)) | (
        errors * round(1 / PRECISION) <= abs(values)
    )
    return bool(is_close.all() and (abs(values) < np.inf).all())


def exact_values(chain: Model) -> Floats:
    """Return the values, computed in floats if that proves enough, and else in more digits."""
    try:
        return chain_values(chain).values
    except UnsureError:
        nb_digits = LEAST_DIGITS
    while True:
        with with_digits(nb_digits):
            values, errors = chain_values(chain.in_decimals())
            if is_precise(values, errors * SPARE):
                return values.astype(float)
            nb_digits += digits_lacking(errors)


def chain_values(
    chain: Model, complaint: str = "the policy never terminates, and moves"
) -> Bounded:
    """`complaint` says in the error what an endless cycle with rewards would mean."""
    is_over = chain.is_end
    if chain.discount == 1:
        labels, is_trapped = traps(chain)
        for state in np.flatnonzero(is_trapped & (chain.rewards != 0)):
            raise UnboundedError.on(chain.named(labels == labels[state]), complaint)
        is_over = is_over | is_trapped
    if chain.is_decimal:
        return Bounded(*eliminate(chain, is_over))
    if not chain.rewards.any():
        return Bounded(np.zeros(chain.nb_states), np.zeros(chain.nb_states))
    with np.errstate(all="ignore"):
        for solver in solvers(chain, is_over):
            if bounded := _refined(chain, solver, is_over):
                return bounded
    raise UnsureError


def _refined(chain: Model, solver: Solver, is_over: Mask) -> Bounded | None:
    def solve(rewards: Floats) -> Floats:
        return np.where(is_over, 0.0, solver.solve(rewards))

    # The solver must first pass a test, which also proves the length of the episodes.
    ones = np.where(is_over, 0.0, 1.0)
    lengths = solve(ones)
    gaps, noise = _unexplained(chain, ones, lengths)
    if not (abs(gaps) + noise).max() < 0.5:
        return None
    values = solve(chain.rewards)
    for _ in range(8):
        gaps, noise = _unexplained(chain, chain.rewards, values)
        corrections = solve(gaps)
        left, more_noise = _unexplained(chain, gaps, corrections)
        values = values + corrections
        slack = abs(left) + noise + more_noise
        if abs(left).max() <= 10 * noise.max():
            break
    errors = 2 * (abs(solve(slack)) if solver.is_direct else lengths * slack.max())
    return Bounded(values + 0.0, errors) if is_precise(values, errors) else None


def _unexplained(chain: Model, rewards: Floats, values: Floats) -> tuple[Floats, Floats]:
    """r + gamma * P V - V, and its own rounding, which subtracting neighbours first keeps small."""
    rises = values[chain.next_states] - values[chain.origins]
    faded = (1 - chain.discount) * values
    gaps = rewards + chain.discount * chain.mean_by_pair(rises) - faded
    sizes = abs(rewards) + chain.discount * chain.mean_by_pair(abs(rises)) + abs(faded)
    return gaps, ROUNDING / 2 * sizes
