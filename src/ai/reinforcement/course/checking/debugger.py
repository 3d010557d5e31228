"""What `breakpoint()` does in a student's code."""

import pdb
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

Ask = Callable[[str], str | None]
"""Show the text, and give back the line that the student then types; None if there is none."""

WELCOME = (
    "Stopped at your breakpoint. p NAME prints, n steps, c goes on, q skips all breakpoints.\n"
)


class Debugger:
    """It is also the screen and the keyboard of its Pdb."""

    def __init__(self, ask: Ask | None) -> None:
        self._ask, self._text, self._has_quit = ask, WELCOME, False
        self.was_missed = False

    def stop_in(self, frame: Any) -> None:
        self.was_missed |= self._ask is None
        if self._ask and not self._has_quit:
            stream = cast(Any, self)
            debugger = pdb.Pdb(stdin=stream, stdout=stream, nosigint=True, readrc=False)
            debugger.use_rawinput, debugger.skip = False, {"ai.*", "_pytest.*", "contextlib"}
            debugger.set_trace(frame)

    def write(self, text: str) -> int:
        self._text += text
        return len(text)

    def flush(self) -> None:
        """The text goes out with the next question."""

    def readline(self) -> str:
        text, self._text = self._text, ""
        line = None if self._has_quit or self._ask is None else self._ask(text)
        self._has_quit = line is None or line.strip() in ("q", "quit", "exit")
        return "continue\n" if self._has_quit else f"{line}\n"


@contextmanager
def breakpoints(debugger: Debugger | None) -> Iterator[None]:
    """Without a debugger, they are skipped."""

    def stop(*_: object, **__: object) -> None:
        if debugger:
            debugger.stop_in(sys._getframe(1))

    originals = sys.breakpointhook, pdb.set_trace, sys.gettrace()
    sys.breakpointhook = pdb.set_trace = stop
    try:
        yield
    finally:
        sys.breakpointhook, pdb.set_trace, trace = originals
        if isinstance(getattr(sys.gettrace(), "__self__", None), pdb.Pdb):
            sys.settrace(trace)


def from_terminal(text: str) -> str | None:
    try:
        return input(text)
    except EOFError:
        return None
