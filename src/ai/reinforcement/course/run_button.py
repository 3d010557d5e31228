"""What `python exercises/NAME.py` does, which is what an editor's Run button does."""

import runpy
import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from ai.reinforcement.course import screens
from ai.reinforcement.course.checking.checker import Checker
from ai.reinforcement.course.checking.feedback import describe
from ai.reinforcement.course.checking.solutions import Missing, importing_from
from ai.reinforcement.course.checking.wording import failure_text
from ai.reinforcement.course.exercise import WORK, Exercise
from ai.reinforcement.course.manifest import Course, find_course
from ai.reinforcement.course.own_parts import Parts

_is_running = False


def run_exercise(names: Mapping[str, Any]) -> None:
    """Run the file, with the student's other files in reach, and then check it.

    `names` are its globals. An experiment is only run. In a notebook's cell, this does nothing.
    """
    global _is_running  # noqa: PLW0603
    if _is_running or "__file__" not in names:
        return
    _is_running = True
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    path = Path(names["__file__"]).resolve()
    course = find_course(path.parent)
    if (exercise := course.exercises.get(path.stem)) is None:
        return
    if exercise.experiment:
        words = [word for word in sys.argv[1:] if word != "--mine"]
        sys.exit(run_experiment(course, exercise, words, path.parent, mine="--mine" in sys.argv))
    if _run(exercise, path.parent, partial(_as_main, exercise)):
        sys.exit(1)
    with Checker(course, ask=screens.terminal()) as checker:
        screens.show_report(report := checker.check(exercise.name, path.parent))
    sys.exit(0 if report.passed else 1)


def run_experiment(
    course: Course, exercise: Exercise, words: list[str], folder: Path | None = None, *, mine: bool
) -> int:
    """`words` are the file's own options. Return the exit code."""
    global _is_running
    _is_running, folder = True, folder or course.work
    if not exercise.experiment:
        raise ValueError(f"{exercise.name} is no experiment. Try: ai-rl check {exercise.name}")
    sys.argv[:] = [exercise.file_name, *words]
    with Checker(course) if mine else nullcontext() as checker:
        parts = Parts(course, folder, partial(checker.check, folder=folder) if checker else None)
        code = _run(exercise, folder, partial(parts.run, exercise))
    if not code:
        for line in parts.credits():
            screens.say(line, "bold")
    return code


def _as_main(exercise: Exercise) -> None:
    runpy.run_module(f"{WORK}.{exercise.name}", run_name="__main__", alter_sys=True)


def _run(exercise: Exercise, folder: Path, run: Callable[[], None]) -> int:
    with importing_from(folder):
        try:
            run()
        except (Exception, Missing) as error:
            screens.say(failure_text(describe(error, exercise, folder)))
            return 1
    return 0
