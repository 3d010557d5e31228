"""Check that no tie hides a better policy.

A gain too small for floating point still counts if it is earned 1e18 times, as when a long walk
against the wind is sure to succeed in the end. Either of two ceilings can rule that out.
"""

from contextlib import suppress

import numpy as np

from ai.reinforcement.planning.chains import is_precise
from ai.reinforcement.planning.circuits import Circuits, merged
from ai.reinforcement.planning.errors import UnboundedError, UnsureError
from ai.reinforcement.planning.horizon import Horizon
from ai.reinforcement.planning.improvement import Judged, improve_until_stable
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.planning.undiscounted import with_finite_values
from ai.reinforcement.tabular_mdp import Floats, Mask

PLATEAUS = 3e-14, 1e-13  # relative gaps between values that may count as level


def ties_are_harmless(model: Model, judged: Judged, tolerance: float) -> bool:
    with suppress(UnboundedError, UnsureError):
        if is_precise(judged.values, _by_lingering(model, judged), tolerance):
            return True
    for gap in PLATEAUS:
        with suppress(UnboundedError, UnsureError):
            if is_precise(judged.values, _by_flying(model, judged, gap) - judged.values, tolerance):
                return True
    return False


def _by_lingering(model: Model, judged: Judged) -> Floats:
    """The most that tied pairs could add up to, if each paid all that rounding can hide."""
    is_tied, hidden = judged.is_tied, 2 * judged.margins + ROUNDING**1.5
    if is_tied.sum() == model.nb_states:
        return np.zeros(model.nb_states)
    at_most: Floats = hidden[is_tied].max() * Horizon(model).steps(judged.values)
    if is_precise(judged.values, at_most):
        return at_most
    circuits = Circuits(model, is_tied & _is_level(model, judged))
    lingering, _ = merged(model.paying(hidden), circuits.labels, is_tied & ~circuits.is_inside)
    first_policy = lingering.greedy(lingering.rewards)
    return improve_until_stable(lingering, first_policy).values[circuits.labels]


def _is_level(model: Model, judged: Judged) -> Mask:
    """The pairs whose outcomes are all worth the same. A circuit of them hides nothing."""
    rises = judged.values[model.next_states] - judged.values[model.origins]
    margins = judged.margins[model.pairs]
    moves_value = model.any_by_pair(abs(rises) > margins)
    moves_total = model.any_by_pair(abs(rises + model.payments) > margins)
    return ~(moves_value & moves_total) & bool(model.discount == 1)


def _by_flying(model: Model, judged: Judged, gap: float) -> Floats:
    """The optimal values, if one could fly for free between states that are worth the same."""
    order = np.lexsort((judged.values, model.is_end))
    rises = np.diff(judged.values[order], prepend=-np.inf)
    is_first = (rises > gap * np.maximum(abs(judged.values[order]), 1)) | model.is_end[order]
    labels = np.empty_like(order)
    labels[order] = order[is_first][np.cumsum(is_first) - 1]
    flying, pairs = merged(model, labels)
    policy = flying.greedy(judged.gains[pairs])
    ceiling = improve_until_stable(flying, with_finite_values(flying, policy))
    return (ceiling.values + _by_lingering(flying, ceiling))[labels]
