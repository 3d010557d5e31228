"""Sweep the values of a large problem until they are provably near their limit.

If a backup changes the values by d, then both the optimal values and those of the greedy policy
exceed the new ones by between min(d) and max(d), times gamma / (1 - gamma). At discount 1, the
length of an episode takes the place of that factor. Between these backups come cheaper sweeps.
"""

from typing import NamedTuple

import numpy as np

from ai.reinforcement.planning.exact.chains import PRECISION, is_precise
from ai.reinforcement.planning.exact.graph import moves_to
from ai.reinforcement.planning.exact.horizon import Horizon
from ai.reinforcement.planning.exact.ordered_sweeps import OrderedSweeps
from ai.reinforcement.planning.model import ROUNDING, TINY, Model
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask


class Swept(NamedTuple):
    policy: Indices | None = None
    qualities: Floats | None = None
    """They are None unless they are proven."""


def sweep_until_sure(model: Model, tolerance: float) -> Swept:
    if model.is_small:
        return Swept()
    if model.discount < 1 and not model.is_end.any() and (swept := _mixing(model, tolerance)):
        return swept
    return _spreading(model, tolerance)


def _mixing(model: Model, tolerance: float) -> Swept | None:
    """This suits problems that soon forget where they began, so that all values change alike."""
    tolerance *= min(abs(model.rewards).max(), 1) if tolerance <= PRECISION else 1
    factor = model.discount / (1 - model.discount)
    values, qualities = np.zeros(model.nb_states), model.rewards
    nb_actions = np.diff(model.first_pair)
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
        # Sweep the greedy pairs, and the few that are close enough behind to overtake them.
        is_rival = qualities > np.repeat(values - (high - low) / 4 * (step > 0), nb_actions)
        is_rival[policy] = False
        rivals = np.flatnonzero(is_rival)
        pairs, owners = np.concatenate([policy, rivals]), model.owners[rivals]
        transitions, rewards = model.transitions[pairs], model.rewards[pairs]
        # The policy changes less each time, so its values are worth more care.
        care = (20, 100, np.inf)[min(step, 2)]
        goal = max((high - low) / care, tolerance / factor, rounding)
        for _ in range(20 + 20 * step):
            before, swept = values, rewards + transitions @ (model.discount * values)
            values = swept[: model.nb_states]
            np.maximum.at(values, owners, swept[model.nb_states :])
            if np.ptp(values - before) <= goal:
                break
        else:
            break
        qualities = model.qualities(values)
    return None


def _spreading(model: Model, tolerance: float) -> Swept:
    """This suits problems like grids, where values have far to travel from a few sources."""
    worst = min(model.highest(model.rewards).min(), 0)
    fading = max(1 - model.discount, 1e-9)
    moves = moves_to(model, _sources(model, worst / fading))
    depth = moves.max(where=np.isfinite(moves), initial=0)
    if depth**2 > 400 * model.nb_states:
        return Swept()  # a chain, which is quicker to solve than to cross
    # Values that fall with the distance make even the first greedy policy head the right way.
    steps = (1 - (1 - fading) ** (moves / _pace(model, np.minimum(moves, depth)) + 1)) / fading
    sweeps = OrderedSweeps(model, moves, np.where(model.is_end, 0, worst * steps))

    horizon, record, patience, slack = Horizon(model), np.inf, 0, 3.0
    is_strict = tolerance <= PRECISION
    stakes = model.highest(abs(model.rewards)) if is_strict else 0
    while (patience := patience + 1) < 6 + depth / 10:
        values = sweeps.values
        # The best action depends on the digits of a value, however small it is.
        units = np.clip(abs(values) + stakes, TINY, 1) if is_strict else None
        rounding = ROUNDING * max(abs(values).max(), is_strict)
        longest = horizon.steps(values).max()
        goal = max(slack * tolerance / longest - rounding, rounding)
        # Where waiting is free, a value that is too high may never come down; and a value that has
        # yet to grow tenfold is too far from its limit to guess it.
        extrapolates = longest < np.inf and (units is None or record < 0.1 or units.min() > 1e-3)
        change = sweeps.advance(goal, units, extrapolates=extrapolates)
        if change <= goal:
            values = sweeps.values
            qualities = model.qualities(values)
            policy = model.greedy(qualities)
            errors = horizon.error(values, abs(qualities[policy] - values).max() + rounding)
            if (
                is_precise(values, errors, tolerance)
                if goal == rounding
                else errors.max() <= tolerance
            ):
                return Swept(policy, qualities)
            if goal == rounding:
                break
            slack /= 4
        if change < record / 10:
            record, patience = change, 0
    return Swept(model.greedy(model.qualities(sweeps.values)))


def _pace(model: Model, moves: Floats) -> float:
    """Return how much nearer a step can get, on average."""
    nearest = np.minimum.reduceat(model.expected(moves), model.first_pair[:-1])
    return max(float((moves - nearest).mean()), 0.1)


def _sources(model: Model, floor: float) -> Mask:
    """Return the states that stand out after one backup: those beside a prize, or
    beside a way out.
    """
    flat = np.where(model.is_end, 0, floor)
    rises = model.highest(model.qualities(flat)) - flat
    return rises >= rises.max() / 2  # type: ignore[no-any-return]
