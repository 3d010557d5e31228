"""The instructor's own marks, in a file that grading reads and never changes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ai.reinforcement._support.spreadsheets import as_number, read_rows
from ai.reinforcement._support.text import suggestion
from ai.reinforcement.course.grading.downloads import Student
from ai.reinforcement.course.manifest import Course

MARKS = "marks.csv"
COLUMNS = "submission", "item", "points", "comment"
EXTRA = "extra"


class Mark(NamedTuple):
    points: float
    comment: str


def read_marks(
    path: Path, students: Sequence[Student], course: Course
) -> dict[str, dict[str, Mark]]:
    """Return the marks by student, then by item: an exercise, a question, or EXTRA."""
    items = [*course.exercises, *(q for e in course.exercises.values() for q in e.questions), EXTRA]
    names = {_key(each.id): each.name for each in students if each.id}
    names |= {_key(each.name): each.name for each in students}
    marks: dict[str, dict[str, Mark]] = {}
    if path.is_file():
        for line, row in read_rows(path, *COLUMNS[:3]):
            place, item = f"{path}, line {line}", row["item"].lower()
            if not row["points"]:
                continue  # not marked yet
            if (name := names.get(_key(row["submission"]))) is None:
                advice = suggestion(row["submission"], names.values())
                raise ValueError(f"{place}: there is no submission {row['submission']!r}.{advice}")
            if item not in items:
                advice = (
                    suggestion(item, items) or f" An item is an exercise, a question or {EXTRA}."
                )
                raise ValueError(f"{place}: there is no item {row['item']!r}.{advice}")
            if (points := as_number(row["points"])) is None:
                raise ValueError(f"{place}: the points must be a number, not {row['points']!r}")
            if item in marks.setdefault(name, {}):
                raise ValueError(f"{place}: {name} has a mark for {item} already")
            marks[name][item] = Mark(points, row.get("comment", ""))
    return marks


def _key(name: str) -> str:
    return " ".join(normalize("NFC", name).casefold().split())
