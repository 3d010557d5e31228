"""Make a stub from a correction, by cutting out what lies between its markers."""

import re
from pathlib import Path

from ai.reinforcement.course.catalogue import Exercise

_SOLUTION = re.compile(r"^( *)# begin solution\n.*?^ *# end solution\n", re.MULTILINE | re.DOTALL)


def stub_of(exercise: Exercise) -> str:
    """A block in a function becomes a `raise`. One at the top level disappears."""
    text = _SOLUTION.sub(
        lambda block: block[1] and f"{block[1]}raise NotImplementedError  # your code here\n",
        exercise.correction,
    )
    return _tidied(text)


def without_markers(exercise: Exercise) -> str:
    """The correction as it is shown: no markers, and no hints."""
    text = re.sub(r"^HINTS = \[\n.*?^\]\n", "", exercise.correction, flags=re.MULTILINE | re.DOTALL)
    text = re.sub(r"^ *# (begin|end) solution\n", "", text, flags=re.MULTILINE)
    return _tidied(text)


def is_untouched(exercise: Exercise, folder: Path) -> bool:
    """Whether the folder holds the bare stub, or no such file at all."""
    path = folder / exercise.file_name
    return not path.is_file() or is_stub(exercise, path.read_bytes())


def is_stub(exercise: Exercise, content: bytes) -> bool:
    text = content.decode("utf-8-sig", errors="replace")
    return text.splitlines() == stub_of(exercise).splitlines()


def _tidied(text: str) -> str:
    return re.sub(r"\n{4,}", "\n\n\n", text).rstrip("\n") + "\n"
