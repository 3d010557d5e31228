"""What a test notes while it runs, for the checker to read afterwards."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from random import Random
from typing import Any

from ai.reinforcement.testing.evidence import Evidence


@dataclass
class TestContext:
    """What happened in one test."""

    __test__ = False  # for pytest, which would take it for a class of tests

    folder: str | None = None
    """It holds the student's files."""
    trace: list[Callable[[], str]] = field(default_factory=list)
    replays: list[Callable[[Any], bool]] = field(default_factory=list)
    """Each tells if another solution, shown the same frames, does the same."""
    scene: Callable[[], Evidence] | None = None
    """What the student's code was last given, to show beside an exception."""
    failed_check: object = None
    """What was being checked when the test failed, so that the checker can look into it."""
    generator: Random = field(default_factory=lambda: Random(0))
    """It draws the fresh cases."""
    patience: float = 1.0
    """The share of the usual limits that the solution gets. A known mistake gets little."""
    is_sampled: bool = False
    """Whether the test has made so many draws that another seed would tell nothing new."""

    def owns(self, file: str) -> bool:
        return self.folder is not None and file.startswith(self.folder)


_current: ContextVar[TestContext] = ContextVar("test")


def current_test() -> TestContext:
    return _current.get(None) or TestContext()


@contextmanager
def new_test_context(folder: str | None = None) -> Iterator[TestContext]:
    token = _current.set(TestContext(folder))
    try:
        yield _current.get()
    finally:
        _current.reset(token)


@contextmanager
def checking(check: object) -> Iterator[None]:
    """Note what this block checks, if it fails. `course/explaining/` knows each kind of check."""
    try:
        yield
    except BaseException:
        current_test().failed_check = check
        raise
