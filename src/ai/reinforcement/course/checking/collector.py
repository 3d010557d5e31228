"""Gather the outcomes of pytest's tests into a report for each exercise."""

import os
from collections import defaultdict
from pathlib import Path

import pytest

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.checking.hooks import CourseHooks, asks_for_the_idea
from ai.reinforcement.course.checking.report import OTHER_TESTS, UNWRITTEN, Failure, Kind, Report
from ai.reinforcement.course.functions import unwritten
from ai.reinforcement.testing.messages import code_of, message


class Collector:
    def __init__(self, hooks: CourseHooks) -> None:
        self.hooks, self._working_folder = hooks, Path.cwd()
        self._reports: dict[str, Report] = {}
        self._items: dict[str, pytest.Item] = {}
        self._kinds: defaultdict[tuple[str, str], set[Kind]] = defaultdict(set)
        """The keys are an exercise, and the function of its stub that the tests are marked with."""

    def name_of(self, path: Path) -> str:
        exercise = self.hooks.exercise_of(path)
        return exercise.name if exercise else OTHER_TESTS

    def report(self, name: str) -> Report:
        report = self._reports.get(name) or Report(name)
        report.trace = printable("\n\n".join(self.hooks.traces))
        if attempt := self.hooks.attempts.get(name):
            report.remarks, report.is_cut = attempt.remarks_so_far(), attempt.is_lost
            report.remark_codes = [code_of(remark, "remark") for remark in report.remarks]
            report.achievement, report.command = attempt.achievement
            if not attempt.is_lost:
                report.functions = self._functions(name, attempt.folder)
        if any(failure.is_fatal for failure in report.failures):
            report.nb_passed, report.has_idea = 0, False
        return report

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            path = self.hooks.course.root / report.nodeid
            faulty = [*self.hooks.course.exercises, OTHER_TESTS] if path.is_dir() else []
            for name in faulty or [self.name_of(path)]:
                self._note(name, Failure(_kind_of_error(name), last_lines(report.longreprtext)))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        os.chdir(self._working_folder)
        self._items = {item.nodeid: item for item in session.items}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not (report.failed or (report.passed and report.when == "call")):
            return
        name, kind = self.name_of((item := self._items[report.nodeid]).path), Kind.PASSED
        own = self._reports.setdefault(name, Report(name))
        if asks_for_the_idea(item):
            own.has_idea = report.passed and own.has_idea is not False
            return
        if report.failed:
            kind = Kind.FAILED_TEST if report.when == "call" else _kind_of_error(name)
            failure = self.hooks.failures.get(report.nodeid) or Failure(
                kind,
                message("failed-test", test=report.nodeid, error=last_lines(report.longreprtext)),
            )
            failure.output, kind = printable(report.capstdout + report.capstderr), failure.kind
            self._note(name, failure)
        elif not own.output:
            own.output = printable(report.capstdout + report.capstderr)
        own.nb_tests += 1
        own.nb_passed += report.passed
        if marker := item.get_closest_marker("function"):
            self._kinds[name, marker.args[0]].add(kind)

    def _note(self, name: str, failure: Failure) -> None:
        failures = self._reports.setdefault(name, Report(name)).failures
        if failures and failures[0].kind in UNWRITTEN and failure.kind not in UNWRITTEN:
            failures.clear()  # what is written and wrong comes before what is still to write
        if not failures or (failure.is_fatal and not failures[-1].is_fatal):
            failures.append(failure)

    def _functions(self, name: str, folder: Path) -> dict[str, str]:
        exercise, states = self.hooks.course.exercises[name], {}
        for function in unwritten(exercise.statement.stub):
            if (kinds := self._kinds[name, function]) == {Kind.PASSED}:
                states[function] = "passes"
            elif kinds - {Kind.PASSED, *UNWRITTEN}:
                states[function] = "fails"
            elif kinds:
                is_left = function in unwritten((folder / exercise.file_name).read_bytes())
                states[function] = "to write" if is_left else "waits for another"
        return states


def _kind_of_error(name: str) -> Kind:
    """Before an exercise's test begins, none of the student's code has run."""
    return Kind.FAILED_TEST if name == OTHER_TESTS else Kind.COURSE_FAULT


def last_lines(text: str) -> str:
    return "\n".join(text.splitlines()[-12:])
