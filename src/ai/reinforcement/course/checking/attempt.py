"""One solution to one exercise, going through its tests."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.diagnosis import Examiner, Test
from ai.reinforcement.course.checking.feedback import describe, summary
from ai.reinforcement.course.checking.guards import Limits, guarded
from ai.reinforcement.course.checking.report import Failure, Kind
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.testing.verdicts import new_notebook

DIAGNOSED = Kind.WRONG_ANSWER, Kind.EXCEPTION, Kind.ENDLESS_LOOP
DOUBTED = Kind.WRONG_ANSWER, Kind.EXCEPTION, Kind.WRONG_TYPE, Kind.MISSING


class Attempt:
    """A student's `solution` fixture. The file loads within a test, which reports any fault."""

    def __init__(self, exercise: Exercise, folder: Path, limits: Limits) -> None:
        self._exercise, self._folder, self._limits = exercise, folder, limits
        self._loaded: solutions.Definitions | None = None
        self._passed: list[Test] = []
        self._has_failed = self._is_lost = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._load(), name)

    def _load(self) -> solutions.Definitions:
        if self._loaded is None:
            with guarded(self._exercise, self._folder, self._limits):
                self._loaded = solutions.student(self._exercise, self._folder)
        return self._loaded


def judge(
    attempt: Attempt, test: Test, arguments: dict[str, Any], kin: Sequence[Test]
) -> tuple[Failure | None, list[Callable[[], str]]]:
    """How the test fails, if it does, and its trace. It is diagnosed together with its `kin`."""
    exercise, folder, is_first = attempt._exercise, attempt._folder, not attempt._has_failed
    if attempt._is_lost:
        return Failure(Kind.FAILED_TEST, ""), []
    with new_notebook(explains=is_first) as notes:
        try:
            attempt._load()
            with guarded(exercise, folder, attempt._limits):
                test(**arguments)
        except (KeyboardInterrupt, pytest.skip.Exception):
            raise
        except BaseException as error:
            failure = describe(error, exercise, folder)
        else:
            attempt._passed += [test] * (test in kin)
            return None, notes.trace
    attempt._has_failed = True
    if attempt._loaded is None:
        failure.is_fatal = True
    elif is_first:
        failure = _examined(attempt, attempt._loaded, failure, test, kin)
    attempt._is_lost = failure.is_fatal
    return failure, notes.trace


def title_of(test: Test) -> str:
    return test.__name__.removeprefix("test_").replace("_", " ")


def _examined(
    attempt: Attempt,
    loaded: solutions.Definitions,
    failure: Failure,
    test: Test,
    kin: Sequence[Test],
) -> Failure:
    examiner = Examiner(attempt._exercise, attempt._limits)
    try:
        if failure.kind in DOUBTED and test in kin and (error := examiner.on_correction(test)):
            text = f"The correction fails this test too: {summary(error)}"
            return Failure(Kind.COURSE_FAULT, text, test=title_of(test))
        if failure.kind in DIAGNOSED:
            failure.test = title_of(test)
            # An endless loop is slow enough once.
            group = [each for each in kin if each == test or not failure.is_fatal]
            failure.mistakes = examiner.diagnose(loaded, attempt._folder, group, attempt._passed)
    except CourseError as error:
        failure.advice += f"\n(No mistake can be named, through a fault of the course: {error})"
    return failure
