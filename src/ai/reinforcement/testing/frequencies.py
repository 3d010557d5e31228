"""Judge a random draw, where only sampling can."""

from collections import Counter
from collections.abc import Callable, Mapping
from math import log, sqrt
from typing import Any, NamedTuple

from ai.reinforcement.testing.context import checking, current_test
from ai.reinforcement.testing.verdicts import expect

NB_DRAWS = 5_000
BAD_LUCK = 1e-8  # for each frequency: a whole run fails a right answer less than once in a million
SLACK = sqrt(log(2 / BAD_LUCK) / (2 * NB_DRAWS))  # Hoeffding's inequality


class DrawCheck(NamedTuple):
    draw: Callable[[], Any]
    shares: Mapping[Any, float]
    right: Mapping[Any, float]


def expect_frequencies(
    what: str, draw: Callable[[], Any], right: Mapping[Any, float], why: str = ""
) -> None:
    """Whatever `right` does not list must never be drawn."""
    current_test().is_sampled = True
    counts = Counter(draw() for _ in range(NB_DRAWS if len(right) > 1 else NB_DRAWS // 10))
    shares = {value: round(counts[value] / counts.total(), 3) for value in [*right, *counts]}

    with checking(DrawCheck(draw, shares, right)):
        expect(f"{what}, over {counts.total():,} draws", shares, right, why, tolerance=SLACK)
