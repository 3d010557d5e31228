"""One solution to one exercise, going through its tests."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.diagnosis import Examiner, Test
from ai.reinforcement.course.checking.feedback import describe, summary
from ai.reinforcement.course.checking.guards import Limits, guarded
from ai.reinforcement.course.checking.report import Failure, Kind
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.toml_tables import CourseError

DIAGNOSED = Kind.WRONG_ANSWER, Kind.EXCEPTION, Kind.ENDLESS_LOOP
DOUBTED = Kind.WRONG_ANSWER, Kind.EXCEPTION, Kind.WRONG_TYPE, Kind.MISSING


@dataclass
class Attempt:
    exercise: Exercise
    folder: Path
    limits: Limits
    passed: list[Test] = field(default_factory=list)
    has_failed: bool = False
    is_lost: bool = False
    _loaded: solutions.Definitions | None = None

    def guard(self) -> AbstractContextManager[None]:
        return guarded(self.exercise, self.folder, self.limits)

    def load(self) -> solutions.Definitions:
        if self._loaded is None:
            with self.guard():
                self._loaded = solutions.student(self.exercise, self.folder)
        return self._loaded

    def fail(
        self, error: BaseException, title: str, test: Test | None, kin: Sequence[Test]
    ) -> Failure:
        """`test` runs the failed test again, if that can be done. `kin` are diagnosed with it."""
        failure = describe(error, self.exercise, self.folder)
        failure.is_fatal |= self._loaded is None
        failure.test = title if failure.kind in DIAGNOSED and self._loaded else ""
        is_first, self.has_failed, self.is_lost = not self.has_failed, True, failure.is_fatal
        if not (is_first and self._loaded):
            return failure
        examiner = Examiner(self.exercise, self.limits)
        try:
            if failure.kind in DOUBTED and test and (fault := examiner.on_correction(test)):
                text = f"The correction fails this test too: {summary(fault)}"
                return Failure(Kind.COURSE_FAULT, text, test=title)
            if failure.kind in DIAGNOSED:
                # An endless loop is slow enough once.
                group = [each for each in kin if each is test or not failure.is_fatal]
                failure.mistakes = examiner.diagnose(self._loaded, self.folder, group, self.passed)
        except CourseError as fault:
            failure.advice += f"\n(No mistake can be named, through a fault of the course: {fault})"
        return failure


class LazyDefinitions:
    """A student's `solution` fixture. The file loads within a test, which reports any fault."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._attempt.load(), name)
