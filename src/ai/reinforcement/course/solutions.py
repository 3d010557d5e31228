"""Load a solution to an exercise: the library's, the correction, or a student's."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from ai.reinforcement.course.catalogue import CORRECTIONS, Exercise

PACKAGE = "exercises"


class Missing(BaseException):
    """A file, or a name that the stub defined, is not there."""


class Solution:
    """The names that a solution defines. A missing one gets a plain message."""

    def __init__(self, module: ModuleType, exercise: Exercise) -> None:
        self._module, self._exercise = module, exercise

    def __getattr__(self, name: str) -> Any:
        if not hasattr(self._module, name):
            raise Missing(f"{self._exercise.file_name} must define {name}, under that very name")
        return getattr(self._module, name)


def from_source(exercise: Exercise, source: str, file_name: str) -> Solution:
    module = ModuleType(exercise.name)
    exec(compile(source, file_name, "exec"), vars(module))
    return Solution(module, exercise)


def correction(exercise: Exercise) -> Solution:
    return from_source(exercise, exercise.correction, str(CORRECTIONS / exercise.file_name))


def library(exercise: Exercise) -> Solution:
    return Solution(import_module("ai.reinforcement"), exercise)


def student(exercise: Exercise, folder: Path) -> Solution:
    """Call this within `importing_from(folder)`."""
    if not (folder / exercise.file_name).is_file():
        raise Missing(f"there is no {exercise.file_name} in {folder.name}")
    return Solution(import_module(f"{PACKAGE}.{exercise.name}"), exercise)


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """A student's files find each other as `exercises.sarsa`, as `.sarsa` or as plain `sarsa`."""
    package = ModuleType(PACKAGE)
    package.__path__ = [str(folder)]
    sys.modules[PACKAGE] = package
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
            if name.partition(".")[0] == PACKAGE or file_name.startswith(str(folder)):
                del sys.modules[name]
