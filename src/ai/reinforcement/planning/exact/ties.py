"""Check that no tie hides a better policy.

A gain too small for floating point still counts if it is earned 1e18 times, as when a long walk
against the wind is sure to succeed in the end. Either of two ceilings can rule that out.
"""

from contextlib import suppress

import numpy as np

from ai.reinforcement.planning.errors import UnboundedError, UnsureError
from ai.reinforcement.planning.exact.chains import is_precise
from ai.reinforcement.planning.exact.circuits import Circuits, merged
from ai.reinforcement.planning.exact.graph import heading, lasting_pairs
from ai.reinforcement.planning.exact.horizon import Horizon
from ai.reinforcement.planning.exact.improvement import Judged, improvements
from ai.reinforcement.planning.exact.undiscounted import with_finite_values
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask

PLATEAUS = 3e-14, 1e-13  # relative gaps between values that may count as level
FEWEST_POLICIES, EVALUATED_STATES = 10, 900_000  # the effort that a proof may take


class _Search:
    """Policy iteration on a bound. It gives up when the bound is too wide, or takes too long."""

    def __init__(self, nb_states: int, tolerance: float) -> None:
        self._nb_left = max(FEWEST_POLICIES, EVALUATED_STATES // nb_states)
        self._tolerance = tolerance

    def highest(
        self, model: Model, policy: Indices, labels: Indices, floor: Floats, values: Floats
    ) -> Judged:
        """The result's values may exceed `floor` only by what is a small error in `values`."""
        steps = improvements(model, policy)
        while self._nb_left > 0:
            self._nb_left -= 1
            judged = next(steps)
            if not is_precise(values, judged.values[labels] - floor, self._tolerance):
                break
            if not (judged.gains > judged.margins).any():
                return judged
        raise UnsureError


def ties_are_harmless(model: Model, judged: Judged, tolerance: float) -> bool:
    search = _Search(model.nb_states, tolerance)
    with suppress(UnboundedError, UnsureError):
        if is_precise(judged.values, _tied_gains_bound(model, judged, search), tolerance):
            return True
    for gap in PLATEAUS:
        with suppress(UnboundedError, UnsureError):
            ceiling = _merged_state_bound(model, judged, gap, search)
            if is_precise(judged.values, ceiling - judged.values, tolerance):
                return True
    return False


def refuse_swinging(model: Model, judged: Judged) -> None:
    """On a cycle whose rewards cancel out, the total swings, and may stay above any way out."""
    is_tied, pays = judged.is_tied, model.rewards > 0
    if not model.is_decimal:
        # Beside much larger values, rounding hides whether the rewards of a cycle really cancel.
        is_faint = is_tied & pays & (model.rewards < 1e9 * judged.margins)
        if is_faint.any() and (lasting_pairs(model, is_tied) & is_faint).any():
            raise UnsureError
    is_negative = judged.values < -1_000 * judged.margins[judged.policy]
    swinging = lasting_pairs(model, is_tied & is_negative[model.owners])
    if (swinging & pays).any():
        states = model.named(np.bincount(model.owners, swinging) > 0)
        raise UnboundedError.on(states, "rewards that cancel out swing for ever")


def _tied_gains_bound(model: Model, judged: Judged, search: _Search) -> Floats:
    """Return the most that tied pairs could add up to, if each gave all that rounding can hide."""
    is_tied, hidden = judged.is_tied, 2 * judged.margins + ROUNDING**1.5
    if is_tied.sum() == model.nb_states:
        return np.zeros(model.nb_states)
    at_most: Floats = hidden[is_tied].max() * Horizon(model).steps(judged.values)
    if is_precise(judged.values, at_most):
        return at_most
    circuits = Circuits(model, is_tied & _is_level(model, judged))
    lingering, _ = merged(
        model.with_rewards(hidden), circuits.labels, is_tied & ~circuits.is_inside
    )
    policy, zeros = lingering.greedy(lingering.rewards), np.zeros(model.nb_states)
    longest = search.highest(lingering, policy, circuits.labels, zeros, judged.values)
    return longest.values[circuits.labels]


def _is_level(model: Model, judged: Judged) -> Mask:
    """Return the pairs whose outcomes are all worth the same. A circuit of them hides nothing."""
    rises = judged.values[model.next_states] - judged.values[model.origins]
    margins = judged.margins[model.pairs]
    moves_value = model.any_by_pair(abs(rises) > margins)
    moves_total = model.any_by_pair(abs(rises + model.payments) > margins)
    return ~(moves_value & moves_total) & bool(model.discount == 1)


def _merged_state_bound(model: Model, judged: Judged, gap: float, search: _Search) -> Floats:
    """Return the optimal values if moving between states of the same value were free."""
    order = np.lexsort((judged.values, model.is_end))
    rises = np.diff(judged.values[order], prepend=-np.inf)
    is_first = (rises > gap * np.maximum(abs(judged.values[order]), 1)) | model.is_end[order]
    labels = np.empty_like(order)
    labels[order] = order[is_first][np.cumsum(is_first) - 1]
    simpler, pairs = merged(model, labels)
    # The pairs that the policy plays already are close to the best ones of the merged states.
    is_played = np.isin(pairs, judged.policy)
    policy, _ = heading(simpler, simpler.is_end, np.where(is_played, 0, np.inf))
    is_alone = np.bincount(labels, minlength=len(labels)) == 1
    policy = np.where(is_alone, simpler.greedy(is_played.astype(float)), policy)
    policy = with_finite_values(simpler, policy)
    ceiling = search.highest(simpler, policy, labels, judged.values, judged.values)
    return (ceiling.values + _tied_gains_bound(simpler, ceiling, search))[labels]
