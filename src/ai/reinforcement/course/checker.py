"""Run the shared suite on a student's folder, in a process that can be stopped."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import IO, Any, Self, cast

import psutil

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.catalogue import Exercise

# The last resort, for code that the limits inside the process cannot interrupt.
MAX_MEMORY = 2 << 30
BUSY_FACTOR = 4  # times an exercise's limit for one test, in processor time
IDLE_SECONDS = 15.0  # without using the processor

SLOW_IMPORTS = [
    "ai.reinforcement.course.checks.learners",
    "ai.reinforcement.problems.gymnasium_table",
    "ai.reinforcement.planning.value_iteration",
    "icecream",
]


@dataclass
class Report:
    exercise: Exercise
    nb_passed: int = 0
    nb_tests: int = 0
    kind: str = "passed"
    """Either "passed", or the kind of the first failure."""
    text: str = ""
    mistakes: list[str] = field(default_factory=list)
    output: str = ""
    """What the student's code printed in the first test that failed."""
    trace: str = ""

    @property
    def passed(self) -> bool:
        return self.kind == "passed"

    @property
    def score(self) -> float:
        """The share of the tests that pass, rounded down to the hundredth."""
        return 100 * self.nb_passed // max(self.nb_tests, 1) / 100


class Checker:
    """Its process starts at once, so as to be ready by the time that it is needed."""

    def __init__(self, working_folder: Path | None = None, *, preload: bool = False) -> None:
        self._preloaded = SLOW_IMPORTS if preload else []
        self._working_folder = working_folder
        self._reader = ThreadPoolExecutor(1)
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()
        self._reader.shutdown()

    def check(self, exercise: Exercise, folder: Path, *, trace: bool = False) -> Report:
        was_used = self._is_used
        report, is_clean = self._ask(exercise, folder, trace)
        if not is_clean:
            self._stop()
            self._start()
            if was_used and report.kind in ("crash", "out of memory"):
                return self.check(exercise, folder, trace=trace)  # it may be another's fault
        return report

    def _start(self) -> None:
        environment = {
            name: os.environ[name] for name in os.environ if not name.startswith("PYTEST")
        }
        environment |= {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONBREAKPOINT": "0",
            "PYTHONHASHSEED": "0",
            "OPENBLAS_NUM_THREADS": "1",
            "MPLBACKEND": "agg",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ai.reinforcement.course.worker", *self._preloaded],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._working_folder,
            env=environment,
            encoding="utf-8",
        )
        self._is_used = False

    def _stop(self) -> None:
        with suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        self._process.wait()
        for pipe in self._process.stdin, self._process.stdout:
            with suppress(OSError):
                cast(IO[str], pipe).close()

    def _ask(self, exercise: Exercise, folder: Path, trace: bool) -> tuple[Report, bool]:
        """The report, and whether the process is fit for another exercise."""
        self._is_used = True
        request = {"folder": str(folder.resolve()), "exercise": exercise.name, "trace": trace}
        with suppress(OSError, psutil.Error, json.JSONDecodeError):
            print(json.dumps(request), file=self._process.stdin, flush=True)
            answer = self._reader.submit(cast(IO[str], self._process.stdout).readline)
            first_busy, _ = self._usage()
            last_busy, last_active = first_busy, monotonic()
            while wait([answer], timeout=0.05).not_done:
                busy, memory = self._usage()
                if busy > last_busy + 0.5:
                    last_busy, last_active = busy, monotonic()
                if memory > MAX_MEMORY:
                    text = f"Out of memory: your code took more than {MAX_MEMORY >> 30} GB."
                    return Report(exercise, kind="out of memory", text=text), False
                is_stuck = monotonic() - last_active > IDLE_SECONDS
                if is_stuck or busy - first_busy > BUSY_FACTOR * exercise.seconds + 4:
                    text = "Endless loop? Your code ran or waited so long that it was stopped."
                    return Report(exercise, kind="endless loop", text=text), False
            if tests := json.loads(answer.result()):
                return _summarise(exercise, tests)
        text = "Your code ended the whole Python process before the tests were over."
        return Report(exercise, kind="crash", text=text), False

    def _usage(self) -> tuple[float, int]:
        """Seconds of processor time and bytes. On Windows, the real Python is a child process."""
        process = psutil.Process(self._process.pid)
        busy, memory = 0.0, 0
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                busy += sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
        return busy, memory


def _summarise(exercise: Exercise, tests: list[dict[str, Any]]) -> tuple[Report, bool]:
    report = Report(exercise, sum(test["passed"] for test in tests), len(tests))
    report.trace = "\n\n".join(test["trace"] for test in tests if "trace" in test)
    failures = [test for test in tests if not test["passed"]]
    if failures:
        unexplained = {"kind": "crash", "text": "The tests could not run.", "mistakes": []}
        first = failures[0].get("feedback", unexplained)
        report.kind, report.text, report.mistakes = first["kind"], first["text"], first["mistakes"]
        report.output = printable(failures[0]["output"])
    fatal = [test["feedback"] for test in failures if test.get("feedback", {}).get("fatal")]
    if fatal:
        report.nb_passed = 0
        if fatal[0]["text"] != report.text:
            report.text += f"\n\nIn a later test: {fatal[0]['text']}"
    return report, not any(feedback["kind"] == "out of memory" for feedback in fatal)
