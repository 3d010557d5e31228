"""Sweep the values of a large problem until they are provably near their limit.

If a backup changes the values by d, then both the optimal values and those of the greedy policy
exceed the new ones by between min(d) and max(d), times gamma / (1 - gamma). At discount 1, the
length of an episode takes the place of that factor. Between these backups come cheaper sweeps.
"""

from typing import NamedTuple

import numpy as np

from ai.reinforcement.planning.chains import PRECISION
from ai.reinforcement.planning.graph import moves_to
from ai.reinforcement.planning.horizon import Horizon
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.planning.ordered_sweeps import OrderedSweeps
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask


class Swept(NamedTuple):
    policy: Indices | None = None
    qualities: Floats | None = None
    """None unless they are proven."""


@np.errstate(all="ignore")
def sweep_until_sure(model: Model, tolerance: float) -> Swept:
    if model.is_small:
        return Swept()
    if model.discount < 1 and not model.is_end.any() and (swept := _mixing(model, tolerance)):
        return swept
    return _spreading(model, tolerance)


def _mixing(model: Model, tolerance: float) -> Swept | None:
    """For problems that soon forget where they began, so that all values change alike."""
    factor = model.discount / (1 - model.discount)
    values, qualities = np.zeros(model.nb_states), model.rewards
    for step in range(20):
        policy = model.greedy(qualities)
        change = qualities[policy] - values
        values, low, high = qualities[policy], change.min(), change.max()
        rounding, shift = 2 * ROUNDING * abs(values).max(), (low + high) / 2 * factor
        error = (high - low + rounding) * factor
        if error <= tolerance or (
            high - low <= 4 * rounding and error <= PRECISION * abs(values + shift).min()
        ):
            return Swept(policy, qualities + shift)
        chain, rewards = model.transitions[policy], model.rewards[policy]
        chain.data *= model.discount
        # The policy changes less each time, so its values are worth more care.
        goal = max((high - low) / 10 ** (1 + step), tolerance / factor, rounding)
        for _ in range(20 + 10 * step):
            before, values = values, rewards + chain @ values
            if np.ptp(values - before) <= goal:
                break
        else:
            break
        qualities = model.qualities(values)
    return None


def _spreading(model: Model, tolerance: float) -> Swept:
    """For problems like grids, where values have far to travel from a few sources."""
    if not (horizon := Horizon(model)).is_finite:
        return Swept()
    worst = np.maximum.reduceat(model.rewards, model.first_pair[:-1]).min()
    moves = moves_to(model, _sources(model, worst))
    depth = moves.max(where=np.isfinite(moves), initial=0)
    if depth**2 > 400 * model.nb_states or (model.discount == 1 and np.isinf(moves).any()):
        return Swept()  # a chain, which is quicker to solve than to cross; or a trap
    # Values that fall with the distance make even the first greedy policy head the right way.
    steps = 1.5 * moves + 1
    if model.discount < 1:
        steps = (1 - model.discount**steps) / (1 - model.discount)
    sweeps = OrderedSweeps(model, moves, np.where(model.is_end, 0, worst * steps))

    record, patience = np.inf, 0
    while (patience := patience + 1) < 6 + depth / 10:
        values = sweeps.values
        rounding = ROUNDING * abs(values).max()
        goal = max(tolerance / (2.5 * horizon.steps(values).max()) - rounding, rounding)
        change = sweeps.advance(goal)
        if change <= goal:
            values = sweeps.values
            qualities = model.qualities(values)
            policy = model.greedy(qualities)
            errors = horizon.error(values, abs(qualities[policy] - values).max() + rounding)
            allowed = np.maximum(tolerance, PRECISION * abs(values) * (goal == rounding))
            if ((errors <= allowed) | model.is_end).all():
                return Swept(policy, qualities)
            if goal == rounding:
                break
        if change < record / 10:
            record, patience = change, 0
    return Swept(model.greedy(model.qualities(sweeps.values)))


def _sources(model: Model, worst: float) -> Mask:
    """The states that stand out after one backup: those beside a prize, or beside a way out."""
    if model.discount == 1:
        return model.is_end
    flat = np.where(model.is_end, 0, worst / (1 - model.discount))
    rises = np.maximum.reduceat(model.qualities(flat), model.first_pair[:-1]) - flat
    return rises >= rises.max() / 2  # type: ignore[no-any-return]
