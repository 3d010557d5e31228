"""From a solution to a report, in this process and this thread. Limits are given from outside."""

import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from ai.reinforcement.course.checking.collector import Collector, last_lines
from ai.reinforcement.course.checking.debugger import Ask, Debugger
from ai.reinforcement.course.checking.guards import Limits, no_limits
from ai.reinforcement.course.checking.hooks import CourseHooks
from ai.reinforcement.course.checking.report import OTHER_TESTS, Kind, Report
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.testing.messages import message

UNUSED_PLUGINS = [
    *("cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "stepwise"),
    *("threadexception", "unraisableexception"),
]


def check(
    course: Course,
    name: str,
    folder: Path,
    *,
    limits: Limits = no_limits,
    trace: bool = False,
    ask: Ask | None = None,
    seed: int | None = None,
) -> Report:
    """Run the tests of one exercise, or the OTHER_TESTS, on the solutions in `folder`.

    Without `ask`, breakpoints are skipped. With a seed, the tests are those of grading.
    """
    hooks = CourseHooks(course, folder.resolve(), limits, Debugger(ask), trace, seed, seed is None)
    fault = run_pytest([name], collector := Collector(hooks))
    report = collector.report(name)
    return Report.of(name, Kind.COURSE_FAULT, fault) if fault and report.passed else report


def run_pytest(names: list[str], collector: Collector, *plugins: object) -> str:
    """It is deaf to any pytest setting of the student's. Return what stopped it, if anything."""
    course, is_grading = collector.hooks.course, collector.hooks.seed is not None
    paths = course.other_tests() if names == [OTHER_TESTS] else []
    for exercise in (course.exercises[name] for name in names if name != OTHER_TESTS):
        paths += exercise.test_paths if is_grading else exercise.test_paths[:1]
    arguments = [
        *(str(path.relative_to(course.root)) for path in paths),
        *("-c", os.devnull, f"--rootdir={course.root}", f"--confcutdir={course.root}"),
        *("--capture=sys", "--assert=plain", "--tb=short", "-qq", "-rN"),
        *(f"-pno:{plugin}" for plugin in UNUSED_PLUGINS),
    ]
    # pytest would split a full path at any "[" in it.
    with chdir(course.root), redirect_stdout(StringIO()), redirect_stderr(errors := StringIO()):
        status = pytest.main(arguments, plugins=[collector.hooks, collector, *plugins])
    is_empty = status == pytest.ExitCode.NO_TESTS_COLLECTED and names == [OTHER_TESTS]
    if status == pytest.ExitCode.OK or is_empty:
        return ""
    return last_lines(errors.getvalue()) or message("no-test")
