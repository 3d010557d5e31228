"""Judge a function of a few numbers, so that the student's own formula can be shown."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ai.reinforcement.testing.context import checking
from ai.reinforcement.testing.verdicts import expect

Named = Callable[[str, float], float]


class FormulaCheck(NamedTuple):
    got_and_right: Callable[[Named], tuple[Any, Any]]


def expect_computed(what: str, got_and_right: Callable[[Named], tuple[Any, Any]]) -> None:
    """`got_and_right(named)` gives both answers, from inputs made by `named(name, number)`.

    After a failure it is called again, with a `named` that makes symbols.
    """
    with checking(FormulaCheck(got_and_right)):
        expect(what, *got_and_right(lambda _, number: number))
