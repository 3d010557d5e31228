"""Finish the work of a planner whose own loop could not prove its result.

`docs/planning.md` lists the steps, each of which is slower and surer than the one before.
"""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from math import ceil

import numpy as np

from ai.reinforcement.planning.errors import PrecisionError, UnsureError
from ai.reinforcement.planning.exact import undiscounted
from ai.reinforcement.planning.exact.chains import SPARE, is_precise
from ai.reinforcement.planning.exact.circuits import Circuits, merged
from ai.reinforcement.planning.exact.elimination import LEAST_DIGITS, digits_lacking, with_digits
from ai.reinforcement.planning.exact.graph import can_reach
from ai.reinforcement.planning.exact.horizon import Horizon
from ai.reinforcement.planning.exact.improvement import Judged, improve_until_stable
from ai.reinforcement.planning.exact.sweeps import sweep_until_sure
from ai.reinforcement.planning.exact.ties import refuse_swinging, ties_are_harmless
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.planning.results import Optimum, in_range
from ai.reinforcement.tabular_mdp import Indices

NEARLY_1 = 1 - 1e-9
# Where nothing limits an episode, ties need about one digit for each state.
MAX_TIED_STATES = 5_000


@np.errstate(all="ignore")
def solve(model: Model, tolerance: float, policy: Indices | None = None) -> Optimum:
    if model.discount == 1:
        undiscounted.refuse_rewarding_circuits(model)
    is_free = (model.rewards == 0) & ~model.is_end[model.owners]
    if model.discount == 1 and is_free.any():
        circuits = Circuits(model, is_free)
        if (circuits.labels != np.arange(model.nb_states)).any():
            simpler, pairs = merged(model, circuits.labels)
            exits, qualities = _sweep_or_improve(simpler, None, tolerance)
            values = qualities[exits][circuits.labels]
            return Optimum(circuits.leading_to(pairs[exits]), in_range(model.qualities(values)))
    return _sweep_or_improve(model, policy, tolerance)


def _sweep_or_improve(model: Model, policy: Indices | None, tolerance: float) -> Optimum:
    """Each way is slower than the one before, and surer."""
    swept, qualities = sweep_until_sure(model, tolerance)
    if swept is not None and qualities is not None:
        return Optimum(swept, in_range(qualities))
    policy = undiscounted.with_finite_values(model, policy if swept is None else swept)
    with suppress(UnsureError):
        judged = _in_floats(model, policy)
        if ties_are_harmless(model, judged, tolerance):
            return _finished(model, judged)
        if (
            model.nb_states > MAX_TIED_STATES
            and Horizon(model).steps(judged.values).max() == np.inf
        ):
            raise PrecisionError.of_size(len(model.names))
        policy = judged.policy
    return _in_decimals(model, policy, tolerance)


def _in_floats(model: Model, policy: Indices) -> Judged:
    try:
        return improve_until_stable(model, policy)
    except UnsureError:
        if model.discount <= NEARLY_1:
            raise
    # Perhaps only a poor policy on the way was too slow to evaluate. A discount gets past it.
    policy = improve_until_stable(replace(model, discount=NEARLY_1), policy).policy
    return improve_until_stable(model, undiscounted.with_finite_values(model, policy))


def _in_decimals(model: Model, policy: Indices, tolerance: float) -> Optimum:
    # At worst, the only way to end is the rarest outcome of every state in a row.
    rarest = np.minimum.reduceat(model.probabilities, model.first_outcome[model.first_pair[:-1]])
    # The smallest reward must still show beside the largest.
    sizes = np.log10(abs(model.rewards[model.rewards != 0]))
    nb_digits = LEAST_DIGITS + (int(np.ptp(sizes)) if sizes.size else 0)
    while True:
        with with_digits(nb_digits):
            precise, longest = model.in_decimals(), Decimal(10) ** ceil(-np.log10(rarest).sum())
            judged = improve_until_stable(precise, policy)
            hidden = judged.margins[judged.policy]
            is_evaluated = is_precise(judged.values, hidden * SPARE)
            if not (is_evaluated and ties_are_harmless(model, _rounded(model, judged), tolerance)):
                steps = min(Horizon(precise).steps(judged.values).max(), longest * model.nb_states)
                hidden = hidden + judged.margins[judged.is_tied].max() * steps
            if is_precise(judged.values, hidden * SPARE):
                return _finished(precise, judged)
            policy, nb_digits = judged.policy, nb_digits + digits_lacking(hidden)


def _rounded(model: Model, judged: Judged) -> Judged:
    values, qualities, gains, margins = (numbers.astype(float) for numbers in judged[1:])
    margins += ROUNDING * (abs(qualities) + abs(in_range(values))[model.owners])
    return Judged(judged.policy, values, qualities, gains, margins)


def _finished(model: Model, judged: Judged) -> Optimum:
    policy = judged.policy
    if model.discount == 1:
        refuse_swinging(model, judged)
        policy = undiscounted.arriving(model, policy, judged.is_tied)
    return Optimum(policy, in_range(judged.qualities.astype(float)))


def solve_around_traps(model: Model, starts: list[int], tolerance: float) -> Optimum:
    """Give the value -inf to each state that cannot avoid endless costs, unless it is a start."""
    if model.discount < 1 or can_reach(model, model.is_end).all():
        return solve(model, tolerance)
    safe, pairs, is_doomed = undiscounted.without_traps(model)
    if is_doomed[starts].any():
        return solve(model, tolerance)
    optimum, qualities = solve(safe, tolerance), np.full(len(model.rewards), -np.inf)
    qualities[pairs] = np.where(is_doomed[safe.owners], -np.inf, optimum.qualities)
    return Optimum(pairs[optimum.policy], qualities)
