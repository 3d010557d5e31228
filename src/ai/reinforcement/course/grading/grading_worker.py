"""Put one submission after another through a grading process."""

import os
import shutil
import site
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from ai.reinforcement.course.checking.process import Process, StoppedError, as_report
from ai.reinforcement.course.checking.report import Report
from ai.reinforcement.course.exercise import CORRECTIONS, KEPT_BACK, PACKAGED, WORK, Exercise
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.toml_tables import CourseError

# The rest of the instructor's environment may hold passwords.
PASSED_ON = "PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "SYSTEMROOT"
HANGS_ALLOWED = 3  # times the usual last resort, since grading goes on after a hang


class NotConfinedError(ValueError):
    pass


class GradingWorker:
    """`private` are the folders that no student may read. None means no confinement at all."""

    def __init__(
        self,
        course: Course,
        exercises: Sequence[Exercise],
        seed: int,
        room: Path,
        private: Sequence[Path] | None,
    ) -> None:
        self._course, self._room = course, room
        (bait := Path(mkdtemp(dir=room), "bait.txt")).write_bytes(b"no student may read this")
        answers = [course.root / KEPT_BACK, course.root / CORRECTIONS, PACKAGED / CORRECTIONS]
        secret = [str(path.resolve()) for path in [room, *answers, *(private or ())]]
        names = [exercise.name for exercise in exercises]
        self._orders = [str(course.root), names, seed, private is not None and str(bait), secret]
        self._process: Process | None = None

    def close(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None

    def grade(self, files: Mapping[str, bytes], names: Sequence[str]) -> dict[str, Report]:
        """With no names, this only proves the confinement."""
        reports: dict[str, Report] = {}
        while True:
            left = [name for name in names if name not in reports]
            process = self._begin(files, left)
            for name in left:
                try:
                    seconds = HANGS_ALLOWED * self._course.exercises[name].seconds
                    reports[name] = as_report(process.receive(seconds))
                    reports[name].name = name
                except StoppedError as stop:
                    reports[name] = Report.of(name, stop.kind, stop.text)
                    self.close()
                    break
            else:
                self._end(process)
            if len(reports) == len(names):
                return reports

    def _begin(self, files: Mapping[str, bytes], names: list[str]) -> Process:
        if self._process is None:
            self._scratch = Path(mkdtemp(dir=self._room))
            homes = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(self._scratch))
            environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
            environment |= homes | {"PYTHONUSERBASE": site.getuserbase()}
            self._process = Process([f"{__package__}.worker_process"], environment, self._scratch)
            self._process.send(self._orders)
        (self._scratch / WORK).mkdir()
        for name, content in files.items():
            (path := self._scratch / WORK / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self._process.send(names)
        try:
            faults = self._process.receive()
        except StoppedError:
            faults = None
        if not isinstance(faults, list):
            raise CourseError(f"the tests cannot be run. {faults or 'Try: ai-rl prove'}")
        if faults:
            raise NotConfinedError("; ".join(faults))
        return self._process

    def _end(self, process: Process) -> None:
        """The process serves again only if the student's copy is gone, and has left nothing."""
        with suppress(StoppedError, OSError):
            if sys.platform == "linux" and process.receive(1) is None:
                for path in self._scratch.iterdir():
                    if path.is_dir() and not path.is_symlink():
                        shutil.rmtree(path)
                    else:
                        path.unlink()
                return
        self.close()
