"""A process that runs students' code, and can be stopped whatever that does."""

import json
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, Any, cast

import dacite
import psutil

from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.testing.messages import message

# The last resort, for code that the limits inside the process cannot interrupt.
MAX_MEMORY = 2 << 30
BUSY_FACTOR = 4  # times an exercise's limit for one test, in processor time
IDLE_SECONDS = 15.0  # without using the processor

SETTINGS = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
}


class StoppedError(Exception):
    def __init__(self, kind: Kind = Kind.CRASH, text: str = "") -> None:
        self.kind, self.text = kind, text or message("crash")
        super().__init__(self.text)


class Process:
    """Runs a module that reads and writes one JSON value a line."""

    def __init__(
        self, arguments: list[str], environment: Mapping[str, str], folder: Path | None = None
    ) -> None:
        self._reader = ThreadPoolExecutor(1)
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-m", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env={**environment, **SETTINGS},
            encoding="utf-8",
            errors="replace",
        )

    def send(self, value: object) -> None:
        with suppress(OSError):
            print(json.dumps(value), file=self._popen.stdin, flush=True)

    def receive(self, seconds: float | None = None) -> Any:
        """Without `seconds`, no student's code is running, and there is no limit."""
        line = self._reader.submit(cast(IO[str], self._popen.stdout).readline)
        with suppress(OSError, json.JSONDecodeError):
            first_busy = last_busy = self._usage()[0] if seconds else 0.0
            last_active = monotonic()
            while seconds and wait([line], timeout=0.05).not_done:
                busy, memory = self._usage()
                if busy > last_busy + 0.5:
                    last_busy, last_active = busy, monotonic()
                if memory > MAX_MEMORY:
                    text = message("out-of-memory", gigabytes=MAX_MEMORY >> 30)
                    raise StoppedError(Kind.OUT_OF_MEMORY, text)
                is_stuck = monotonic() - last_active > IDLE_SECONDS
                if is_stuck or busy - first_busy > BUSY_FACTOR * seconds + 4:
                    raise StoppedError(Kind.ENDLESS_LOOP, message("stopped"))
            return json.loads(line.result())
        raise StoppedError

    def stop(self) -> None:
        for child in self._family()[1:]:
            with suppress(psutil.Error):
                child.kill()
        self._popen.kill()
        self._popen.wait()
        self._reader.shutdown()
        for pipe in self._popen.stdin, self._popen.stdout:
            with suppress(OSError):
                cast(IO[str], pipe).close()

    def _family(self) -> list[psutil.Process]:
        """On Windows, the real Python is a child of the process that we started."""
        try:
            process = psutil.Process(self._popen.pid)
            return [process, *process.children(recursive=True)]
        except psutil.Error:  # it has ended, and its last answer may still be in the pipe
            return []

    def _usage(self) -> tuple[float, int]:
        """Return the seconds of processor time and the bytes that it uses."""
        busy, memory = 0.0, 0
        for member in self._family():
            with suppress(psutil.Error):
                busy += sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
        return busy, memory


def as_report(answer: Any) -> Report:
    try:
        return dacite.from_dict(Report, answer, dacite.Config(cast=[Kind]))
    except (dacite.DaciteError, AttributeError, TypeError, ValueError):
        raise StoppedError from None
