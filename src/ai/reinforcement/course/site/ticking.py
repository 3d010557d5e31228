"""Limits on time and memory in a browser, which has no second thread to watch from.

The worker raises SIGINT inside Pyodide twenty times a second, and the handler takes a look.
"""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from types import FrameType

from ai.reinforcement.course.checking.allowance import Allowance
from ai.reinforcement.course.checking.guards import MAX_MEMORY

SLOWNESS = 1.5  # of Python in a browser

_allowances: list[Allowance] = []


@contextmanager
def ticking(seconds: float, watched: str, progress: Callable[[], int] = int) -> Iterator[None]:
    _allowances.append(Allowance(SLOWNESS * seconds, watched, progress, perf_counter))
    try:
        yield
    finally:
        _allowances.pop()


def listen(memory: Callable[[], int]) -> None:
    """`memory` tells the bytes in use."""

    def on_tick(_: int, frame: FrameType | None) -> None:
        if _allowances:
            allowance = _allowances[-1]
            if fault := allowance.fault(frame, is_over_memory_limit=memory() > MAX_MEMORY):
                raise fault

    signal.signal(signal.SIGINT, on_tick)
