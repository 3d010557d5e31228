"""Decide whether a planner's own loop has found the answer, to nearly every digit."""

import numpy as np

from ai.reinforcement.planning.exact.horizon import Horizon
from ai.reinforcement.planning.model import ROUNDING, Model
from ai.reinforcement.tabular_mdp import Floats

RELATIVE_ERROR = 1e-11
MAX_SWEEPS = 300
MAX_OUTCOMES_READ = 100_000  # beyond that much work, the methods of this folder are faster


def sweep_budget(model: Model) -> int:
    """Return how many sweeps a plain loop may make before it leaves the rest to this folder."""
    return min(MAX_SWEEPS, MAX_OUTCOMES_READ // len(model.next_states))


def proven_qualities(model: Model, values: Floats, tolerance: float = np.inf) -> Floats | None:
    """Return the Q-values that follow from `values`, if they are provably the optimal ones."""
    if sweep_budget(model) == 0:
        return None
    qualities = model.qualities(values)
    change = abs(model.highest(qualities) - values).max() + ROUNDING * abs(values).max()
    error = Horizon(model).error(values, change).max()
    sizes = abs(qualities[~model.is_end[model.owners]])
    if not error < min(RELATIVE_ERROR * sizes.min(initial=np.inf), tolerance):
        return None
    # Sweeps stop at 11.999999999999996, where the answer is as likely to be 12.
    rounded = qualities.round(6)
    return np.where(abs(rounded - qualities) <= 8 * ROUNDING * abs(qualities), rounded, qualities)
