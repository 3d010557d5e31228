"""Policy iteration: evaluate the policy exactly, make it greedy, and repeat until it stays.

    V <- the value of pi            pi(s) <- argmax Q(s, .)

A state changes its action only for one that is provably better, so ties cannot make it cycle.
The loop is in `improvement.py`. This file runs it with enough digits to be sure of the answer.

The plain version is `corrections/policy_iteration.py`.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from math import ceil
from typing import Any

import numpy as np

from ai.reinforcement._support import arguments
from ai.reinforcement.mdp_types import MDPProblem
from ai.reinforcement.planning.errors import PrecisionError, UnsureError
from ai.reinforcement.planning.exact import undiscounted
from ai.reinforcement.planning.exact.chains import SPARE, is_precise
from ai.reinforcement.planning.exact.circuits import Circuits, merged
from ai.reinforcement.planning.exact.elimination import LEAST_DIGITS, digits_lacking, with_digits
from ai.reinforcement.planning.exact.horizon import Horizon
from ai.reinforcement.planning.exact.improvement import Judged, improve_until_stable
from ai.reinforcement.planning.exact.sweeps import sweep_until_sure
from ai.reinforcement.planning.exact.ties import refuse_swinging, ties_are_harmless
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.planning.results import LazySolution, Optimum, Solution, in_range
from ai.reinforcement.tabular_mdp import Indices, TabularMDP, tabulate

NEARLY_1 = 1 - 1e-9
# Where nothing limits an episode, ties need about one digit for each state.
MAX_TIED_STATES = 5_000


@arguments.checks_keywords
def policy_iteration(
    mdp: MDPProblem, discount: float = 1.0, policy_mapping: Mapping[Any, Any] | None = None
) -> Solution:
    """The optimal values and a policy that earns them, improving on `policy_mapping` if given."""
    model = Model.of(table := tabulate(mdp), discount)
    policy = None if policy_mapping is None else _numbered(table, model, policy_mapping)
    return LazySolution(table, solve(model, 0.0, policy))


@np.errstate(all="ignore")
def solve(model: Model, tolerance: float, policy: Indices | None = None) -> Optimum:
    if model.discount == 1:
        undiscounted.refuse_paying_circuits(model)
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


def _numbered(table: TabularMDP, model: Model, policy_mapping: Mapping[Any, Any]) -> Indices:
    policy = model.greedy(model.rewards)
    for state, action in policy_mapping.items():
        if table.actions_from_state(state):
            policy[table.number_of[state]] = table.pair_number(state, action)
    return policy
