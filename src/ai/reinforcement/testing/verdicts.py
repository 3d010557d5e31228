"""How a test says that an answer is wrong."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import isfinite, isnan
from numbers import Real
from reprlib import Repr
from typing import Any

import numpy as np

from ai.reinforcement._support.ordering import plain
from ai.reinforcement.testing.context import current_test
from ai.reinforcement.testing.evidence import Evidence
from ai.reinforcement.testing.messages import message

TOLERANCE = 1e-9
_NUMBER = float, int, Real  # the last is slow to test for

_SHORT = Repr()
_SHORT.maxdict = _SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = 8
_SHORT.maxstring = _SHORT.maxother = 160


class Wrong(BaseException):
    """A wrong answer. It is no `Exception`, so that a student's `except` does not swallow it.

    Two solutions with the same mistake give the same `observed`, to within `tolerance`.
    """

    def __init__(
        self,
        verdict: str,
        observed: Any = None,
        tolerance: float = TOLERANCE,
        *,
        evidence: Evidence | None = None,
    ) -> None:
        super().__init__(f"{evidence.text()}\n{verdict}" if evidence else verdict)
        self.verdict, self.evidence = verdict, evidence
        self.observed, self.tolerance = observed, tolerance


class WrongType(Wrong):
    def __init__(self, function: Callable[..., Any], wanted: str, returned: object) -> None:
        name = getattr(function, "__name__", "it")
        found = "None" if returned is None else f"a {type(returned).__name__}: {show(returned)}"
        super().__init__(
            message("wrong-type", function=name, wanted=wanted, found=found), "wrong type"
        )
        self.function = function


class Endless(BaseException):
    """Raised inside code that has run far longer than any right answer would."""


class Remark(BaseException):
    """It ends a test of something that students need not do. It is shown, and costs nothing.

    For the library and the corrections, it is a failure like any other.
    """


FAILURES = Exception, Wrong, Endless


@contextmanager
def unsortable_actions() -> Iterator[None]:
    """Around a test whose actions cannot be sorted, which students need not allow for."""
    try:
        yield
    except TypeError as error:
        if "not supported between" not in str(error):
            raise
        raise Remark(message("compares-actions")) from error


def failure_of(check: Callable[..., object], *arguments: Any) -> BaseException | None:
    try:
        check(*arguments)
    except FAILURES as error:
        return error
    return None


def expect(
    what: str,
    got: Any,
    right: Any,
    why: str = "",
    tolerance: float = TOLERANCE,
    *,
    evidence: Evidence | None = None,
) -> None:
    """Fail the test unless `got` is `right`. Numbers, however nested, may be off by `tolerance`."""
    reason = f"\n{why}" if why else ""
    if not same(got, right, tolerance):
        about = "about " if tolerance > 1e-3 else ""
        wanted, found = show(right), show(got)
        if wanted == found:  # rounding or shortening hides the difference
            wanted, found = _first_difference(right, got, tolerance)
        text = message("wrong-value", what=what, right=about + wanted, got=found, why=reason)
        raise Wrong(text, (what, got), 2 * tolerance, evidence=evidence)
    current_test().trace.append(lambda: f"{what}: {show(got)}{reason}")


def same(first: Any, second: Any, tolerance: float = TOLERANCE) -> bool:
    if isinstance(first, str) and isinstance(second, str):
        return first == second
    if isinstance(first, _NUMBER) and isinstance(second, _NUMBER):
        one, other = float(first), float(second)
        if not (isfinite(one) and isfinite(other)):
            return one == other or (isnan(one) and isnan(other))
        return abs(one - other) <= tolerance + TOLERANCE * min(abs(one), abs(other))
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return same(_as_lists(first), _as_lists(second), tolerance)
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        keys = first.keys()
        return keys == second.keys() and all(same(first[k], second[k], tolerance) for k in keys)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        pairs = zip(first, second, strict=False)
        return len(first) == len(second) and all(same(*pair, tolerance) for pair in pairs)
    equal = first == second
    return getattr(equal, "ndim", 0) == 0 and bool(equal)  # an array is no answer


def _as_lists(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


def _first_difference(first: Any, second: Any, tolerance: float) -> tuple[str, str]:
    """Return both values in full, or else the first of their parts that differ."""
    first, second = _as_lists(first), _as_lists(second)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        first, second = dict(enumerate(first)), dict(enumerate(second))
    if not (isinstance(first, Mapping) and isinstance(second, Mapping)):
        return repr(plain(first)), repr(plain(second))
    for key in first:
        if key in second and not same(first[key], second[key], tolerance):
            one, other = _first_difference(first[key], second[key], tolerance)
            return f"{one} at [{show(key)}]", other
    keys = [key for key in [*first, *second] if key not in first or key not in second]
    item = f"an item at [{show(keys[0])}]"
    return (f"with {item}", "without it") if keys[0] in first else (f"without {item}", "with it")


def show(value: Any) -> str:
    """Return a short text for any value, with numbers rounded."""
    if type(value) in (float, int) or (type(value) is str and len(value) < 80):
        return repr(_rounded(value, 0))
    return re.sub(r" at 0x\w+>", ">", _SHORT.repr(_rounded(value)))


def _rounded(value: Any, depth: int = 5) -> Any:
    if isinstance(value, float):
        short = float(f"{value:.10g}" if abs(float(value)) >= 1e5 else f"{value:.6g}")
        return int(short) if short.is_integer() and abs(short) < 1e10 else short
    if depth and isinstance(value, Mapping):
        return {plain(key): _rounded(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list | tuple):
        items = [_rounded(item, depth - 1) for item in value[:20]]
        return items if isinstance(value, list) else tuple(items)
    return plain(value)
