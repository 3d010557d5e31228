"""Answer the page's requests, in its worker. `src/web/src/types.ts` has the shapes of the JSON."""

import json
import sys
import warnings
from collections import UserList
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import ai.reinforcement as rl
from ai.reinforcement.course.checking import core, wording
from ai.reinforcement.course.checking.report import Report
from ai.reinforcement.course.handout.stubs import without_markers
from ai.reinforcement.course.manifest import Course, read_course
from ai.reinforcement.course.site.commands import scene_of
from ai.reinforcement.course.site.ticking import listen, ticking

HOME = Path("/course")


def answer(request: str) -> str:
    given = json.loads(request)
    course, verb = read_course(HOME), given["verb"]
    for name, exercise in course.exercises.items():
        source = given["work"].get(name, exercise.statement.stub)
        (course.work / exercise.file_name).write_bytes(source.encode(errors="replace"))
    try:
        if verb == "check":
            return json.dumps(_checked(course, given["name"]), allow_nan=False)
        if verb == "run":
            from ai.reinforcement.course.site.experiments import run_in_page

            return json.dumps(run_in_page(course, given["name"], mine=given["mine"]))
        from ai.reinforcement.course.site.games import record_for_page

        return json.dumps(record_for_page(course, given))
    except ValueError as error:
        return json.dumps({"error": str(error)})


def _checked(course: Course, name: str) -> dict[str, Any]:
    report, exercise = check(course, name), course.exercises[name]
    data: dict[str, Any] = report.as_data() | {
        "verdict": wording.paragraphs(report)[0][0],
        "scene": scene_of(report.command),
        "correction": without_markers(exercise)
        if report.passed and exercise.correction_path
        else "",
    }
    for shown, failure in zip(data["failures"], report.failures, strict=True):
        shown["headline"] = wording.HEADLINES.get(failure.kind, "")
    return data


def check(course: Course, name: str) -> Report:
    return core.check(course, name, course.work, limits=ticking)


def prepare(memory: Callable[[], int]) -> None:
    listen(memory)
    # Gymnasium's environments in parallel need processes, which a browser does not have.
    sys.modules["gymnasium.vector.async_vector_env"] = vectors = ModuleType("async_vector_env")
    vars(vectors)["AsyncVectorEnv"] = type("AsyncVectorEnv", (), {})
    warnings.filterwarnings("ignore", ".*joblib will operate in serial mode")
    vars(rl)["__all__"] = _Available(vars(rl)["__all__"])


class _Available(UserList[str]):
    """`import *` skips the names that need SciPy or Matplotlib. Only then are they tried."""

    def __getitem__(self, index: Any) -> Any:
        while True:
            try:
                getattr(rl, name := self.data[index])
            except ImportError:
                del self.data[index]
            else:
                return name


def rehearse() -> None:
    """Import all that the pages will need."""
    prepare(int)
    course = read_course(HOME)
    for name in course.exercises:
        check(course, name)
    for module in "experiments", "games":
        __import__(f"{__package__}.{module}")
    answer(json.dumps({"verb": "record", "work": {}, "problem": "lake", "learner": "sarsa"}))
