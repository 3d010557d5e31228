"""Limits on time and memory, by a watchdog thread. With no signal, it suits Windows too."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from time import monotonic, process_time

import psutil

from ai.reinforcement._fast.driver import may_compile_by_itself
from ai.reinforcement.course.checking import guards
from ai.reinforcement.course.checking.allowance import Allowance


@contextmanager
def watchdog(seconds: float, watched: str, progress: Callable[[], int] = int) -> Iterator[None]:
    """Processor time is what counts, so that a busy machine fails nobody."""
    thread_id = ctypes.c_ulong(threading.get_ident())
    process, memory = _memory_lately(os.getpid(), int(monotonic()))
    ceiling = memory + guards.MAX_MEMORY
    over, allowance = threading.Event(), Allowance(seconds, watched, progress, process_time)

    def watch() -> None:
        # It strikes again and again, since a bare `except` can swallow one exception.
        while not over.wait(0.05):
            is_over_memory_limit = process.memory_info().rss > ceiling
            frame = sys._current_frames().get(thread_id.value)
            if fault := allowance.fault(frame, is_over_memory_limit=is_over_memory_limit):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(fault))

    threading.Thread(target=watch, daemon=True).start()
    # On a slow machine, waiting for the compiler would pass for an endless loop.
    token = may_compile_by_itself.set(False)
    try:
        yield
    finally:
        over.set()
        may_compile_by_itself.reset(token)


@lru_cache(maxsize=1)
def _memory_lately(pid: int, second: int) -> tuple[psutil.Process, int]:
    """Asking before every test would take as long as the tests do."""
    return (process := psutil.Process(pid)), process.memory_info().rss
