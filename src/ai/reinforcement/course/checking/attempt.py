"""One solution to one exercise, going through its tests."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.chance import SEEDS, seeded_generators
from ai.reinforcement.course.checking.debugger import Debugger
from ai.reinforcement.course.checking.diagnosis import PATIENCE, Examiner, Test
from ai.reinforcement.course.checking.feedback import describe, summary
from ai.reinforcement.course.checking.guards import Limits, OutOfMemory, TimedOut, guarded
from ai.reinforcement.course.checking.report import UNWRITTEN, Failure, Kind
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.explaining.explain import explain
from ai.reinforcement.course.explaining.explanation import Explanation
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.testing.context import current_test, new_test_context
from ai.reinforcement.testing.messages import Message, message
from ai.reinforcement.testing.verdicts import FAILURES, Remark

DIAGNOSED = Kind.WRONG_ANSWER, Kind.EXCEPTION, Kind.ENDLESS_LOOP
DOUBTED = Kind.WRONG_ANSWER, Kind.EXCEPTION, Kind.WRONG_TYPE, Kind.MISSING


@dataclass
class Attempt:
    exercise: Exercise
    folder: Path
    limits: Limits
    debugger: Debugger
    seed: int | None = None
    """It is given in grading, and draws the fresh cases. The tests then go on after a hang."""
    tests: list[Test] = field(default_factory=list)
    """All those that can be run again."""
    remarks: list[str] = field(default_factory=list)
    achievement: tuple[str, str] = ("", "")
    has_failed: bool = False
    is_explained: bool = False
    is_lost: bool = False
    _loaded: solutions.Definitions | None = None
    _has_own_generator: bool = False
    _draw_seed: int = 0
    _has_hung: bool = False

    def guard(
        self, *, quiet: bool = False, is_watched: bool = True
    ) -> AbstractContextManager[None]:
        """Watching for calls of the library's answer triples the time of a test."""
        exercise = (
            self.exercise if is_watched and not quiet else replace(self.exercise, off_limits=())
        )
        if self._has_hung:
            exercise = replace(exercise, seconds=exercise.seconds * PATIENCE)
        quiet |= self.seed is not None
        debugger = None if quiet else self.debugger
        return guarded(exercise, self.folder, self.limits, quiet=quiet, debugger=debugger)

    def remarks_so_far(self) -> list[str]:
        if self.debugger.was_missed:
            return [*self.remarks, message("breakpoint-skipped")]
        return self.remarks

    def load(self) -> solutions.Definitions:
        if self._loaded is None:
            with seeded_generators(0), self.guard():
                self._loaded = solutions.student(self.exercise, self.folder)
            kinds = {type(each).__module__.split(".")[:2][-1] for each in self._loaded.objects()}
            self._has_own_generator = "random" in kinds
        return self._loaded

    def run(self, test: Callable[[], object], *, is_repeatable: bool, is_watched: bool) -> None:
        """Run the test. It runs under several seeds if the solution draws at random."""
        self.load()
        for seed in SEEDS:
            self._draw_seed = seed
            current_test().trace.clear()
            current_test().generator.seed(self.seed or 0)
            try:
                with (
                    seeded_generators(seed) as generators,
                    self.guard(quiet=seed > 0, is_watched=is_watched),
                ):
                    test()
            except Remark as remark:
                text = remark.args[0] if isinstance(remark.args[0], Message) else str(remark)
                if text not in self.remarks:
                    self.remarks.append(text)
                return
            has_drawn = generators.were_used or self._has_own_generator
            if current_test().is_sampled or not (has_drawn and is_repeatable):
                return

    def run_achievement(
        self, achievement: Callable[[solutions.Definitions], tuple[str, str]]
    ) -> None:
        """The verdict is given, and nothing that happens here changes it."""
        with (
            new_test_context(),
            suppress(*FAILURES, OutOfMemory),
            seeded_generators(0),
            self.guard(quiet=True),
        ):
            self.achievement = achievement(self.load())

    def fail(
        self, error: BaseException, title: str, test: Test | None, kin: Sequence[Test]
    ) -> Failure:
        """`test` runs the failed test again, if that can be done. `kin` are diagnosed with it.

        Only the first failure is looked into, since the others often follow from it.
        """
        failure = describe(error, self.exercise, self.folder)
        is_first = not self.is_explained and failure.kind not in UNWRITTEN
        self.has_failed, self.is_explained = True, self.is_explained or is_first
        failure.is_fatal |= self._loaded is None
        is_hang = failure.kind == Kind.ENDLESS_LOOP
        self.is_lost = failure.is_fatal or (is_hang and self.seed is None)
        self._has_hung |= isinstance(error, TimedOut)
        if not (is_first and self._loaded):
            return failure
        if failure.kind in DIAGNOSED:
            failure = self._explained(error)
            failure.test = title
        examiner = Examiner(self.exercise, self.limits, self._draw_seed, self.seed or 0)
        try:
            if failure.kind in DOUBTED and test and (fault := examiner.on_correction(test)):
                text = message("correction-fails-too", error=summary(fault))
                return Failure(Kind.COURSE_FAULT, text, test=title)
            if failure.kind in DIAGNOSED and test and test in self.tests:
                # An endless loop is slow enough once.
                group = [each for each in kin if each is test or not is_hang]
                others = self.tests[: self.tests.index(test)] if is_hang else self.tests
                failure.mistakes = examiner.diagnose(
                    self._loaded, self.folder, group, others, error
                )
        except CourseError as fault:
            failure.advice += "\n" + message("mistakes-unavailable", error=fault)
        return failure

    def _explained(self, error: BaseException) -> Failure:
        first, told = current_test(), Explanation(error)
        with (
            new_test_context(str(self.folder)) as again,
            suppress(*FAILURES, OutOfMemory),
            seeded_generators(self._draw_seed),
            self.guard(quiet=True),
        ):
            told = explain(first.failed_check, error)
        scene = first.scene if told.error is error else again.scene
        failure = describe(told.error, self.exercise, self.folder, told)
        if failure.kind != Kind.WRONG_ANSWER and scene:
            failure.evidence = failure.evidence or scene()
        return failure


class LazyDefinitions:
    """A student's `solution` fixture. The file loads within a test, which reports any fault."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._attempt.load(), name)
