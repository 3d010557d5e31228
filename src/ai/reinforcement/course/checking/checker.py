"""Run the checker's core in a process of its own."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Self

from ai.reinforcement.course.checking.process import Process, StoppedError, as_report
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.testing.messages import message

OTHER_SECONDS = 60.0  # for the tests that belong to no exercise

SLOW_IMPORTS = [
    "ai.reinforcement.testing.learner_checks",
    "ai.reinforcement.problems.gymnasium_table",
    "ai.reinforcement.planning.value_iteration",
    "icecream",
]


class Checker:
    """Its process starts at once, so as to be ready by the time that it is needed."""

    def __init__(
        self,
        course: Course,
        *,
        preload: bool = False,
        ask: Callable[[str], str | None] | None = None,
    ) -> None:
        self._course, self._ask = course, ask
        self._preloaded = SLOW_IMPORTS if preload else []
        self._is_used = False
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.stop()

    def check(
        self, name: str, folder: Path, *, trace: bool = False, seed: int | None = None
    ) -> Report:
        """With a seed, the tests are those of grading."""
        was_used, self._is_used = self._is_used, True
        path = str(folder.resolve())
        self._process.send([str(self._course.root), name, path, trace, bool(self._ask), seed])
        report = self._answer(name)
        kinds = {failure.kind for failure in report.failures}
        if report.nb_tests == 0 or Kind.OUT_OF_MEMORY in kinds:
            self._process.stop()
            self._start()
            if was_used and kinds & {Kind.CRASH, Kind.OUT_OF_MEMORY, Kind.COURSE_FAULT}:
                return self.check(name, folder, trace=trace, seed=seed)  # it may be another's fault
        return report

    def _start(self) -> None:
        environment = {name: text for name, text in os.environ.items() if name[:6] != "PYTEST"}
        self._process = Process([f"{__package__}.worker", *self._preloaded], environment)
        self._is_used = False

    def _answer(self, name: str) -> Report:
        try:
            self._process.receive()
        except StoppedError:
            text = message("checker-cannot-start", module=f"{__package__}.worker")
            return Report.of(name, Kind.COURSE_FAULT, text)
        exercise = self._course.exercises.get(name)
        seconds = exercise.seconds if exercise else OTHER_SECONDS
        try:
            while isinstance(answer := self._process.receive(seconds), str) and self._ask:
                self._process.send(self._ask(answer))
            return as_report(answer)
        except StoppedError as stop:
            return Report.of(name, stop.kind, stop.text)
