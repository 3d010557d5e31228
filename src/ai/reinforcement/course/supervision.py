"""Run a student's code with limits on time, memory and output, and with no help from the answers.

This guards against accidents. It is no sandbox. It uses no signal, so it works on Windows too.
"""

import builtins
import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from io import TextIOBase
from itertools import count
from pathlib import Path
from time import process_time
from traceback import walk_stack
from types import FrameType
from typing import Any, NoReturn, TextIO, cast

import psutil

from ai.reinforcement.course.catalogue import CORRECTIONS, Exercise
from ai.reinforcement.course.checks.verdicts import Endless
from ai.reinforcement.course.mistakes import MISTAKEN_FILE
from ai.reinforcement.engine.training import may_compile_by_itself

MAX_OUTPUT = 2_000  # characters for each test
MAX_MEMORY = 1 << 30
WATCHED_EVENTS = 2_000  # in the student's code: watching is slow, and work is handed over early


class TimedOut(Endless):
    pass


class OutOfMemory(BaseException):
    pass


class AskedForInput(BaseException):
    pass


class Delegated(BaseException):
    """The work was handed to the library's answer, or to the correction."""


@contextmanager
def supervised(
    exercise: Exercise,
    folder: Path | None,
    seconds: float,
    *,
    quiet: bool = False,
    progress: Callable[[], int] = int,
) -> Iterator[None]:
    """`folder` holds the student's files. Without one, it is a known mistake that runs.

    The seconds count afresh whenever `progress` gives a new number.
    """
    with ExitStack() as stack:
        stack.enter_context(_limited_output(0 if quiet else MAX_OUTPUT))
        stack.enter_context(_no_way_out())
        # On a slow machine, waiting for the compiler would pass for an endless loop.
        stack.callback(may_compile_by_itself.reset, may_compile_by_itself.set(False))
        if folder is not None:
            stack.enter_context(_no_delegation(exercise, folder))
        stack.enter_context(_watchdog(seconds, folder, progress))
        yield


@contextmanager
def _watchdog(seconds: float, folder: Path | None, progress: Callable[[], int]) -> Iterator[None]:
    """Processor time is what counts, so that a busy machine fails nobody."""
    thread_id, process = ctypes.c_ulong(threading.get_ident()), psutil.Process()
    ceiling = process.memory_info().rss + MAX_MEMORY
    over = threading.Event()
    watched = str(folder or MISTAKEN_FILE)

    def watch() -> None:
        used, last_look, done = 0.0, process_time(), progress()
        # It strikes again and again, since a bare `except` can swallow one exception.
        while not over.wait(0.05):
            is_greedy = process.memory_info().rss > ceiling
            elapsed, last_look = process_time() - last_look, process_time()
            if done != progress():
                used, done = 0.0, progress()
            if _is_running(watched, thread_id.value):
                used += elapsed
                if is_greedy or used > seconds:
                    kind = ctypes.py_object(OutOfMemory if is_greedy else TimedOut)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, kind)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _is_running(prefix: str, thread_id: int) -> bool:
    """Whether the thread is in a file of that prefix, or in what it calls.

    Importing a library does not count: it can take seconds, and is no fault of the student's.
    """
    for frame, _ in walk_stack(sys._current_frames()[thread_id]):
        if frame.f_code.co_filename.startswith(prefix):
            return True
        if frame.f_code.co_name == "_find_and_load":
            return False
    return False


class _LimitedStream(TextIOBase):
    def __init__(self, stream: TextIO, room: int) -> None:
        self._stream, self._room = stream, room
        self.silenced: Any = None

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
def _limited_output(room: int) -> Iterator[None]:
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
    off_limits = frozenset(exercise.off_limits)
    refusals: list[Delegated] = []
    nb_events, prefix = count(), str(folder)

    def on_call(frame: FrameType, event: str, _: object) -> None:
        if frame.f_code.co_qualname in off_limits and frame.f_globals["__name__"].startswith("ai."):
            refusals.append(Delegated("the library's own answer"))
            raise refusals[0]
        is_students = frame.f_code.co_filename.startswith(prefix)
        if is_students and next(nb_events) == WATCHED_EVENTS:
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
            home = opened.parents[opened.parent.name == "__pycache__"] if opened.name else opened
            if home.name == CORRECTIONS.name and home != folder:
                callers = (
                    Path(frame.f_code.co_filename) for frame, _ in walk_stack(sys._getframe())
                )
                if any(caller.is_relative_to(folder) for caller in callers):
                    raise Delegated("the correction")

    sys.addaudithook(on_event)
