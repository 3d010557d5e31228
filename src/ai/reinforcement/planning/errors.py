"""Why a planner may have no answer."""

from collections.abc import Sequence
from typing import Any, Self


class UnboundedError(ValueError):
    """At discount 1, a cycle that never ends keeps giving rewards or costs."""

    @classmethod
    def on(cls, cycle: Sequence[Any], what_happens: str) -> Self:
        names = ", ".join(map(repr, cycle[:10]))
        return cls(
            f"at discount 1 the total reward has no finite limit: {what_happens} through "
            f"{names}{' and others' if len(cycle) > 10 else ''}. Use a discount below 1"
        )


class PrecisionError(ValueError):
    """The answer exists, but cannot be computed to the promised precision."""

    @classmethod
    def of_size(cls, nb_states: int) -> Self:
        return cls(
            "floating point cannot prove these values, because episodes can last too long or the "
            f"rewards are too large. With more digits, {nb_states:,} states would take too long. "
            "Use a lower discount, such as 0.999, smaller rewards or a larger tolerance"
        )


class UnsureError(Exception):
    """Floating point could not prove its answer, so more digits are needed."""
