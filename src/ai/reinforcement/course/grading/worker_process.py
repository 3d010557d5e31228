"""The process in which submissions are graded.

It collects the tests and reads the course once. Each student then gets a fresh copy of it, which
is confined before any of their code runs. Where processes cannot be copied, it serves one student.
"""

import gc
import json
import linecache
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NoReturn, TextIO

import pytest

from ai.reinforcement.course.checking import solutions
from ai.reinforcement.course.checking.checker import SLOW_IMPORTS
from ai.reinforcement.course.checking.collector import Collector
from ai.reinforcement.course.checking.core import run_pytest
from ai.reinforcement.course.checking.debugger import Debugger
from ai.reinforcement.course.checking.hooks import CourseHooks, asks_for_the_idea
from ai.reinforcement.course.checking.limits import watchdog
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.checking.worker import private_streams, send
from ai.reinforcement.course.exercise import GENERATED, PACKAGED, SUITE, WORK
from ai.reinforcement.course.grading import confinement
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.course.mistakes import variants_of
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.learners.description import all_learners
from ai.reinforcement.testing.messages import message


@dataclass(eq=False)
class _Server:
    """A pytest plugin that takes the place of its loop over the tests."""

    collector: Collector
    requests: TextIO
    answers: TextIO
    confine: Callable[[], list[str]]
    """It returns what is wrong with the confinement."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        items: dict[str, list[pytest.Item]] = {}
        for item in sorted(session.items, key=asks_for_the_idea):
            items.setdefault(self.collector.name_of(item.path), []).append(item)
            linecache.getlines(str(item.path))
        gc.freeze()
        for request in self.requests:
            tests = {name: items.get(name, []) for name in json.loads(request)}
            if sys.platform != "linux":
                self._grade(tests, self.answers)
            # Through a pipe of its own, a student's code cannot answer for the next student.
            reading, writing = os.pipe()
            if (child := os.fork()) == 0:
                self.answers.close()
                self._grade(tests, os.fdopen(writing, "w", encoding="utf-8"))
            os.close(writing)
            with os.fdopen(reading, encoding="utf-8", errors="replace") as lines:
                for line in lines:
                    with suppress(ValueError):
                        send(self.answers, json.loads(line) or [])
            os.waitpid(child, 0)
            send(self.answers, None)
        os._exit(0)

    def _grade(self, tests: dict[str, list[pytest.Item]], answers: TextIO) -> NoReturn:
        try:
            self.requests.close()
            send(answers, faults := self.confine())
            if not faults:
                for name, items in tests.items():
                    for item, following in zip(items, [*items[1:], None], strict=False):
                        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
                    if (report := self.collector.report(name)).passed and not report.nb_tests:
                        report = Report.of(name, Kind.COURSE_FAULT, message("no-test"))
                    send(answers, asdict(report))
        finally:
            os._exit(0)


def _confine(readable: list[Path], secret: list[Path], bait: Path) -> list[str]:
    try:
        confinement.confine(readable, secret, Path.cwd())
        return confinement.leaks(bait, Path.cwd())
    except OSError as error:
        return [str(error)]


def main() -> None:
    requests, answers = private_streams()
    root, names, seed, bait, secret = json.loads(requests.readline())
    course, readable = read_course(Path(root)), confinement.python_folders()
    readable += [course.root / SUITE, course.root / GENERATED, PACKAGED / GENERATED]
    for module in [
        *SLOW_IMPORTS,
        "gymnasium.envs.toy_text",
        "ai.reinforcement.problems.classic_grids",
    ]:
        import_module(module)
    all_learners()
    for exercise in course.exercises.values():
        with suppress(CourseError):
            for source in [exercise.correction, *(each.source for each in variants_of(exercise))]:
                solutions.known(exercise, source)
    hooks = CourseHooks(course, Path(WORK).resolve(), watchdog, Debugger(None), seed=seed)
    confine = partial(_confine, readable, [*map(Path, secret)], Path(bait)) if bait else list[str]
    collector = Collector(hooks)
    send(answers, run_pytest(names, collector, _Server(collector, requests, answers, confine)))


if __name__ == "__main__":
    main()
