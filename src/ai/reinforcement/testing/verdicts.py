"""How a test says that an answer is wrong, and what it notes on the way."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from numbers import Real
from reprlib import Repr
from typing import Any

from ai.reinforcement.testing.evidence import Evidence

TOLERANCE = 1e-9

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
        super().__init__(f"{name} should return {wanted}, but it returned {found}", "wrong type")
        self.function = function


class Endless(BaseException):
    """Raised inside code that has run far longer than any right answer would."""


@dataclass
class Notebook:
    """What happened in one test."""

    explains: bool = True
    """False when nobody will read why the test fails, which saves working it out."""
    trace: list[Callable[[], str]] = field(default_factory=list)
    replays: list[Callable[[Any], bool]] = field(default_factory=list)
    """Each tells if another solution, shown the same frames, gives the same numbers."""


_notebook: ContextVar[Notebook] = ContextVar("notebook")


def notebook() -> Notebook:
    return _notebook.get(None) or Notebook()


@contextmanager
def new_notebook(*, explains: bool) -> Iterator[Notebook]:
    token = _notebook.set(Notebook(explains))
    try:
        yield _notebook.get()
    finally:
        _notebook.reset(token)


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
        message = f"{what}\n  should be {about}{show(right)}\n  but it is {show(got)}{reason}"
        raise Wrong(message, (what, got), 2 * tolerance, evidence=evidence)
    notebook().trace.append(lambda: f"{what}: {show(got)}{reason}")


def same(first: Any, second: Any, tolerance: float = TOLERANCE) -> bool:
    if isinstance(first, float | Real) and isinstance(second, float | Real):
        gap = abs(float(first) - float(second))
        return gap <= tolerance + TOLERANCE * min(abs(float(first)), abs(float(second)))
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        keys = first.keys()
        return keys == second.keys() and all(same(first[k], second[k], tolerance) for k in keys)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        pairs = zip(first, second, strict=False)
        return len(first) == len(second) and all(same(*pair, tolerance) for pair in pairs)
    equal = first == second
    return getattr(equal, "ndim", 0) == 0 and bool(equal)  # an array is no answer


def show(value: Any) -> str:
    """A short text for any value, with numbers rounded."""
    return _SHORT.repr(_rounded(value))


def _rounded(value: Any, depth: int = 5) -> Any:
    if isinstance(value, float):
        short = float(f"{value:.10g}" if abs(value) >= 1e5 else f"{value:.6g}")
        return int(short) if short.is_integer() and abs(short) < 1e10 else short
    if depth and isinstance(value, Mapping):
        return {key: _rounded(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list | tuple):
        items = [_rounded(item, depth - 1) for item in value[:20]]
        return items if isinstance(value, list) else tuple(items)
    return value
