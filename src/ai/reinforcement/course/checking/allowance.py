"""The time that a student's code may still take. A watchdog asks it now and then."""

from collections.abc import Callable
from types import FrameType

from ai.reinforcement.course.checking.guards import OutOfMemory, TimedOut


class Allowance:
    """The seconds count from 0 again whenever `progress` gives a new number."""

    def __init__(
        self, seconds: float, watched: str, progress: Callable[[], int], clock: Callable[[], float]
    ) -> None:
        self._seconds, self._watched, self._progress, self._clock = (
            seconds,
            watched,
            progress,
            clock,
        )
        self._used, self._last_look, self._done = 0.0, clock(), progress()

    def fault(
        self, frame: FrameType | None, *, is_over_memory_limit: bool
    ) -> type[BaseException] | None:
        """Return what to raise in that frame, which is the one now running."""
        elapsed, self._last_look = self._clock() - self._last_look, self._clock()
        if self._done != self._progress():
            self._used, self._done = 0.0, self._progress()
        if not self._is_watched(frame):
            return None
        self._used += elapsed
        return (
            OutOfMemory
            if is_over_memory_limit
            else TimedOut
            if self._used > self._seconds
            else None
        )

    def _is_watched(self, frame: FrameType | None) -> bool:
        """Return whether it is in a file of that prefix, or in what one calls.

        Importing a library does not count: it can take seconds, and is no fault of the student's.
        Nor does waiting for the debugger, or for a player.
        """
        while frame and not frame.f_code.co_filename.startswith(self._watched):
            if frame.f_code.co_name in ("_find_and_load", "trace_dispatch", "wait"):
                return False
            frame = frame.f_back
        return frame is not None
