"""What planning needs at discount 1, where a policy that never ends may have no value at all."""

import numpy as np

from ai.reinforcement.planning.chains import UnboundedError, trap_numbers
from ai.reinforcement.planning.graph import distances_to, heading, lasting_pairs
from ai.reinforcement.planning.model import Model
from ai.reinforcement.tabular_mdp import Floats, Indices, Mask


def with_finite_values(model: Model, policy: Indices | None) -> Indices:
    """Mend a policy so that it always ends, or else loops for free.

    Whatever can loop for free does so, and is worth 0. Improvement only raises values, so no
    state will end up worth less than it could earn by waiting.
    """
    free_pairs = lasting_pairs(model, model.rewards == 0)
    free_policy = model.greedy(free_pairs.astype(float))
    is_safe = model.table.is_end | free_pairs[free_policy]
    distances = distances_to(model, is_safe)
    mended = np.where(is_safe, free_policy, heading(model, distances))
    if np.isinf(distances).any():
        traps = trap_numbers(model.transitions[mended])
        cycle = np.flatnonzero(traps == traps[np.isinf(distances)].max())
        raise UnboundedError.on(model.table, cycle, "no policy escapes the cycle")
    if policy is None:
        return mended
    return np.where(_reaches(model, policy, is_safe) & ~is_safe, policy, mended)


def arriving(model: Model, policy: Indices, qualities: Floats, margin: Floats) -> Indices:
    """Where an optimal policy loops although ending earns as much, make it end."""
    values = qualities[policy]
    is_tied = qualities >= (values - margin)[model.owners]

    # On a cycle whose rewards cancel out, the total swings, and may stay above any way out.
    swinging = lasting_pairs(model, is_tied & (values < -1e3 * margin)[model.owners])
    if swinging.any():
        states = np.unique(model.owners[swinging])
        raise UnboundedError.on(model.table, states, "rewards that cancel out swing for ever")

    ends = _reaches(model, policy, model.table.is_end)
    distances = distances_to(model, ends, is_tied)
    return np.where(ends | np.isinf(distances), policy, heading(model, distances, is_tied))


def _reaches(model: Model, policy: Indices, targets: Mask) -> Mask:
    is_played = np.zeros(len(model.rewards), dtype=bool)
    is_played[policy] = True
    return np.isfinite(distances_to(model, targets, is_played))
