"""The process in which a student's code runs. It reads one request a line, and answers each."""

import json
import os
import sys
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

from ai.reinforcement.course import plugin
from ai.reinforcement.course.catalogue import SUITE

UNUSED_PLUGINS = [
    *("cacheprovider", "doctest", "faulthandler", "junitxml", "logging", "pastebin", "stepwise"),
    *("threadexception", "tmpdir", "unittest", "unraisableexception", "warnings"),
]


class _Collector:
    def __init__(self) -> None:
        self.tests: list[dict[str, Any]] = []
        self._working_folder = Path.cwd()

    def pytest_collection_finish(self) -> None:
        os.chdir(self._working_folder)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or report.failed:
            output = report.capstdout + report.capstderr
            self.tests.append(
                {"passed": report.passed, "output": output, **dict(report.user_properties)}
            )


def run_suite(folder: str, exercise: str, trace: bool) -> list[dict[str, Any]]:
    """The package's own suite, deaf to any pytest setting or plugin of the student's."""
    collector = _Collector()
    arguments = [
        f"test_{exercise}.py",
        *("--target", folder, "-c", os.devnull, f"--rootdir={SUITE}", f"--confcutdir={SUITE}"),
        *("--capture=sys", "--assert=plain", "-qq", "--tb=no", "-rN"),
        *(f"-pno:{name}" for name in UNUSED_PLUGINS),
        *(["--show-updates"] if trace else []),
    ]
    with chdir(SUITE):  # pytest would split a full path at any "[" in it
        status = pytest.main(arguments, plugins=[plugin, collector])
    return collector.tests if status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) else []


def main() -> None:
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in range(3):
        os.dup2(nowhere, standard_stream)
    for module in sys.argv[1:]:
        import_module(module)

    for request in requests:
        print(json.dumps(run_suite(**json.loads(request))), file=answers, flush=True)
    os._exit(0)  # a thread left by a student's code must not keep the process alive


if __name__ == "__main__":
    main()
