"""What a comparison finds."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ai.reinforcement.experiments.precision.check import Precision
from ai.reinforcement.experiments.settings import Setting
from ai.reinforcement.mdp_types import MDPProblem, QualitiesMapping
from ai.reinforcement.tabular_mdp import Floats


def _no_curves() -> Floats:
    return np.zeros((0, 0))


@dataclass
class Performance:
    """How one setting did. Each array has a row for each seed."""

    setting: Setting
    failure: str | None = None
    rounds: list[int] = field(default_factory=list)
    errors: Floats = field(default_factory=_no_curves)
    """The root mean square error against the setting's own target, after each of `rounds`."""
    return_rounds: list[int] = field(default_factory=list)
    returns: Floats = field(default_factory=_no_curves)
    """The mean sum of rewards from the start, over the rounds up to each of `return_rounds`."""
    greedy_values: list[float | None] = field(default_factory=list)
    """The exact value of the greedy policy from the start, or None if it has none."""
    arrives: list[bool] = field(default_factory=list)
    """Whether the greedy policy is sure to reach a terminal state."""
    arrival_chances: list[float] = field(default_factory=list)
    """The probability that it does."""
    nb_truncations: int = 0
    """For a user's own function, it counts the episodes that were truncated."""
    qualities: QualitiesMapping[Any] = field(default_factory=dict)
    """These are from the first seed. For a learned model, they come from planning on it."""
    exact_qualities: QualitiesMapping[Any] = field(default_factory=dict)
    bounds: list[Precision] = field(default_factory=list)
    """On a live problem, they say what is known of the error at the end of each seed's run."""
    stops: list[Precision] = field(default_factory=list)
    """With `until`, they say how each seed's run to that precision ended."""


@dataclass
class Comparison:
    mdp: MDPProblem | None
    discount: float
    rounds: int
    seeds: list[int]
    from_start: bool
    max_steps: int | None
    optimal_value: float | None
    """It is the value of the start, or the mean over the starts."""
    performances: list[Performance]
    starts: dict[Any, float] = field(default_factory=dict)
    """The probability of each. A live environment picks its own."""
    notes: list[str] = field(default_factory=list)
    """Why some rows look worse than one might expect."""
    until: Precision | None = None
    most_rounds: int = 0
    """A run to that precision could take that many rounds."""
