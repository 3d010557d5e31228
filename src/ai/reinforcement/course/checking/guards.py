"""Run a student's code with little output, no way out, and no help from the answers.

This guards against accidents. It is no sandbox.
"""

import builtins
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
)
from functools import cache
from io import TextIOBase
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any, NoReturn, TextIO, cast

from ai.reinforcement.course.checking.debugger import Debugger, breakpoints
from ai.reinforcement.course.checking.solutions import KNOWN_FILE
from ai.reinforcement.course.exercise import CORRECTIONS, Exercise
from ai.reinforcement.testing.messages import message
from ai.reinforcement.testing.verdicts import Endless

MAX_OUTPUT = 2_000  # characters for each test
MAX_MEMORY = 1 << 30
WATCHED_EVENTS = 3_000  # from the student's first: watching is slow, and work is handed over early
OPTIMAL_PLANNERS = "value_iteration", "policy_iteration", "best_epsilon_greedy"


class TimedOut(Endless):
    pass


class OutOfMemory(BaseException):
    pass


class AskedForInput(BaseException):
    pass


class Delegated(BaseException):
    """The student's code calls the library's solution, or uses the correction."""


Limits = Callable[[float, str], AbstractContextManager[object]]
"""Given seconds and the prefix of the watched files, it raises TimedOut or OutOfMemory in them."""


def no_limits(seconds: float, watched: str) -> AbstractContextManager[object]:
    return nullcontext()


@contextmanager
def guarded(
    exercise: Exercise,
    folder: Path | None,
    limits: Limits,
    *,
    quiet: bool = False,
    debugger: Debugger | None = None,
) -> Iterator[None]:
    """`folder` holds the student's files. Without one, it is a known solution that runs."""
    with (
        limited_output(0 if quiet else MAX_OUTPUT),
        _no_way_out(),
        breakpoints(debugger),
        nullcontext() if folder is None else _no_delegation(exercise, folder),
        limits(exercise.seconds, str(folder or KNOWN_FILE)),
    ):
        yield


class _LimitedStream(TextIOBase):
    def __init__(self, stream: TextIO, room: int) -> None:
        self._stream, self._room = stream, room
        self.silenced: Any = None
        self.write("")

    def write(self, text: str) -> int:
        if self._room > 0:
            self._stream.write(text[: self._room])
            self._room -= len(text)
            if self._room <= 0:
                self._stream.write("\n[the rest of the output is dropped]\n")
        elif (ic := getattr(sys.modules.get("icecream"), "ic", None)) and ic.enabled:
            # Each call takes a millisecond: in a loop, that would pass for an endless one.
            ic.disable()
            self.silenced = ic
        return len(text)


@contextmanager
def limited_output(room: int) -> Iterator[None]:
    out, err = _LimitedStream(sys.stdout, room), _LimitedStream(sys.stderr, room)
    try:
        with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)):
            yield
    finally:
        if ic := out.silenced or err.silenced:
            ic.enable()


@contextmanager
def _no_way_out() -> Iterator[None]:
    def refuse(prompt: object = "") -> NoReturn:
        raise AskedForInput

    originals = builtins.input, os._exit
    vars(builtins)["input"], vars(os)["_exit"] = refuse, sys.exit
    try:
        yield
    finally:
        vars(builtins)["input"], vars(os)["_exit"] = originals


_guarded_folders: list[Path] = []


@contextmanager
def _no_delegation(exercise: Exercise, folder: Path) -> Iterator[None]:
    off_limits = set(exercise.off_limits)
    if "solve" in off_limits:
        off_limits.update(OPTIMAL_PLANNERS)
    refusals: list[Delegated] = []
    nb_events, prefix = 0, str(folder)

    def on_call(frame: FrameType, event: str, _: object) -> None:
        nonlocal nb_events
        if frame.f_code.co_qualname in off_limits and frame.f_globals["__name__"].startswith("ai."):
            refusals.append(Delegated(message("called-library")))
            raise refusals[0]
        nb_events += bool(nb_events or frame.f_code.co_filename.startswith(prefix))
        if nb_events == WATCHED_EVENTS:
            sys.setprofile(previous)

    _listen_to_opened_files()
    _guarded_folders.append(folder)
    previous = sys.getprofile()
    sys.setprofile(on_call if off_limits else previous)
    try:
        yield
    finally:
        sys.setprofile(previous)
        _guarded_folders.pop()
    if refusals:
        raise refusals[0]


@cache
def _listen_to_opened_files() -> None:
    """Importing, running and reading a correction all open its file."""

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _guarded_folders and isinstance(arguments[0], str | os.PathLike):
            folder, opened = _guarded_folders[-1], Path(arguments[0]).absolute()
            home = opened.parent.parent if opened.parent.name == "__pycache__" else opened.parent
            if home.name == CORRECTIONS and home != folder:
                callers = (
                    Path(frame.f_code.co_filename) for frame, _ in walk_stack(sys._getframe())
                )
                if any(caller.is_relative_to(folder) for caller in callers):
                    raise Delegated(message("called-correction"))

    sys.addaudithook(on_event)
