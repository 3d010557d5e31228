"""Make a stub from a correction, by cutting out what lies between its markers, and put it back."""

import ast
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course.exercise import (
    GENERATED,
    Exercise,
    Statement,
    read_statements,
    statements_as_json,
)
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.toml_tables import CourseError

_SOLUTION = re.compile(r"^( *)# begin solution\n.*?^ *# end solution\n", re.MULTILINE | re.DOTALL)


def stub_of(correction: str) -> str:
    """A block in a function becomes a `raise`. One at the top level disappears."""

    def left_in_its_place(block: re.Match[str]) -> str:
        return f"{block[1]}raise NotImplementedError  # your code here\n" if block[1] else ""

    return _tidied(_SOLUTION.sub(left_in_its_place, correction))


def statement_of(exercise: Exercise) -> Statement:
    stub = stub_of(exercise.correction)
    has_marker = re.search(r"^\s*# (begin|end) solution", stub, re.MULTILINE | re.IGNORECASE)
    if has_marker or not _SOLUTION.search(exercise.correction):
        markers = "'# begin solution' and '# end solution', each alone on its line"
        raise CourseError(f"{exercise.correction_path}: the answer must lie between {markers}")
    return Statement(stub, _hints(exercise))


def without_markers(exercise: Exercise) -> str:
    """Return the correction as it is shown: no markers, and no hints."""
    text = re.sub(r"^HINTS = \[\n.*?^\]\n", "", exercise.correction, flags=re.MULTILINE | re.DOTALL)
    text = re.sub(r"^ *# (begin|end) solution\n", "", text, flags=re.MULTILINE)
    return _tidied(text)


def stale_stubs(course: Course) -> list[Exercise]:
    statements = read_statements(course.root)
    return [
        exercise
        for exercise in course.exercises.values()
        if (exercise.correction_path and statements.get(exercise.name) != statement_of(exercise))
        or not (course.work / exercise.file_name).is_file()
        or not exercise.is_untouched(course.work)
    ]


def write_stubs(course: Course, exercises: Iterable[Exercise]) -> dict[str, Path | None]:
    """Return where each file that held any work was copied."""
    statements, backups = read_statements(course.root), {}
    for exercise in exercises:
        was_stub = exercise.name in statements and exercise.is_untouched(course.work)
        if exercise.correction_path and course.workspace == course.root:
            statements[exercise.name] = statement_of(exercise)
            write_file(course.root / GENERATED, statements_as_json(statements))
        # A copy of the exercise reads the new statement.
        backups[exercise.file_name] = reset(replace(exercise), course.work, keeps_copy=not was_stub)
    return backups


def reset(exercise: Exercise, folder: Path, *, keeps_copy: bool = True) -> Path | None:
    """Put the stub back. Return where the work was copied, if there was any."""
    path, backup = folder / exercise.file_name, None
    if keeps_copy and not exercise.is_untouched(folder):
        backup = back_up(folder, exercise.name, path.read_bytes())
    write_file(path, exercise.statement.stub.encode())
    return backup


def back_up(folder: Path, name: str, content: bytes) -> Path:
    paths = (folder / "backups" / f"{name}_{number}.py" for number in count(1))
    backup = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    write_file(backup, content)
    return backup


def _hints(exercise: Exercise) -> list[str]:
    try:
        for statement in ast.parse(exercise.correction).body:
            match statement:
                case ast.Assign(targets=[ast.Name(id="HINTS")], value=value):
                    return [str(hint) for hint in ast.literal_eval(value)]
    except (SyntaxError, TypeError, ValueError) as error:
        raise CourseError(f"{exercise.correction_path}: {error}") from None
    return []


def _tidied(text: str) -> str:
    return re.sub(r"\n{4,}", "\n\n\n", text).rstrip("\n") + "\n"
