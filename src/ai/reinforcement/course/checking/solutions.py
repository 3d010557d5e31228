"""Load a solution to an exercise: the library's, the correction, or a student's."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ai.reinforcement.course.exercise import WORK, Exercise
from ai.reinforcement.course.toml_tables import CourseError
from ai.reinforcement.testing.messages import message

KNOWN_FILE = "<solution>"


class Missing(BaseException):
    """A file, or a name that the stub defined, is not there."""


class Definitions:
    """The names that a solution defines. A missing one gets a plain message."""

    def __init__(self, module: ModuleType, exercise: Exercise) -> None:
        self._module, self._exercise = module, exercise

    def objects(self) -> list[object]:
        return list(vars(self._module).values())

    def __getattr__(self, name: str) -> Any:
        if not hasattr(self._module, name):
            raise Missing(message("missing-name", file=self._exercise.file_name, name=name))
        return getattr(self._module, name)


def known(exercise: Exercise, source: str, file_name: str = KNOWN_FILE) -> Definitions:
    """Return the correction, with or without a known mistake."""
    module = ModuleType(exercise.name)
    try:
        exec(_compiled(source, file_name), vars(module))
    except Exception as error:
        raise CourseError(
            f"the correction of {exercise.name}, or a mistake in it, does not load: {error!r}"
        ) from error
    return Definitions(module, exercise)


@lru_cache(maxsize=4_096)
def _compiled(source: str, file_name: str) -> CodeType:
    return compile(source, file_name, "exec")


def correction(exercise: Exercise) -> Definitions:
    return known(exercise, exercise.correction, str(exercise.correction_path))


def library(exercise: Exercise) -> Definitions:
    return Definitions(import_module("ai.reinforcement"), exercise)


def student(exercise: Exercise, folder: Path) -> Definitions:
    """Call this within `importing_from(folder)`."""
    if not (folder / exercise.file_name).is_file():
        raise Missing(
            message("missing-file", file=exercise.file_name, folder=folder.name, name=exercise.name)
        )
    return Definitions(import_module(f"{WORK}.{exercise.name}"), exercise)


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """A student's files find each other as `exercises.sarsa`, as `.sarsa` or as plain `sarsa`."""
    package = ModuleType(WORK)
    package.__path__ = [str(folder)]
    sys.modules[WORK] = package
    sys.path.append(str(folder))
    # Cached bytecode would miss an edit that keeps the size and comes within the same second.
    was_off, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_off
        sys.path[:] = [entry for entry in sys.path if entry != str(folder)]
        for name, module in list(sys.modules.items()):
            file_name = getattr(module, "__dict__", {}).get("__file__") or ""
            if name.partition(".")[0] == WORK or file_name.startswith(str(folder)):
                del sys.modules[name]
