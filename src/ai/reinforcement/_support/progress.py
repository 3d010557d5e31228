"""A progress bar that stays out of the way of short runs and of pipes."""

import sys
from time import perf_counter
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0


class ProgressBar:
    """Shown on standard error: always, never, or (None) once a run on a terminal proves long."""

    def __init__(self, title: str, show: bool | None = None) -> None:
        self._title = title
        self._bar: Progress | None = None
        on_terminal = show is None and sys.stderr is not None and sys.stderr.isatty()
        delay = 0.0 if show else QUIET_SECONDS if on_terminal else float("inf")
        self._due = perf_counter() + delay
        self._stays = bool(show)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def update(self, fraction: float) -> None:
        if self._bar is None and perf_counter() >= self._due:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(
                console=Console(stderr=True), transient=not self._stays, redirect_stdout=False
            )
            self._task = self._bar.add_task(self._title, total=1.0)
            self._bar.start()
        if self._bar is not None:
            self._bar.update(self._task, completed=fraction)
