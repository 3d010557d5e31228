"""Take in a student's work from elsewhere, such as the site's export."""

from contextlib import ExitStack
from pathlib import Path

from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course.archives import files_of
from ai.reinforcement.course.exercise import HANDOUT, WORK
from ai.reinforcement.course.handout.stubs import back_up
from ai.reinforcement.course.handout_record import digest
from ai.reinforcement.course.manifest import find_course


def take_in_work(source: Path, workspace: Path) -> list[str] | None:
    """Return notes, or None if it holds a handout, or no exercise."""
    with ExitStack() as stack:
        files = [file for file in files_of(source, stack) if file.open]
        found = {f.path.stem: f.read() for f in files if f.path.match(f"{WORK}/[!_]*.py")}
    if not found or any(file.path.name == HANDOUT for file in files):
        return None
    course, notes = find_course(workspace), []
    for name, content in found.items():
        exercise, path = course.exercises.get(name), course.work / f"{name}.py"
        is_there = path.is_file() and digest(path.read_bytes()) == digest(content)
        if is_there or (exercise and exercise.is_stub(content)):
            continue
        if exercise.is_untouched(course.work) if exercise else not path.exists():
            write_file(path, content)
            notes.append(f"Took in {WORK}/{path.name}")
        else:
            copy = back_up(course.work, name, content).relative_to(course.work.parent)
            notes.append(f"Kept your {WORK}/{path.name}, which differs. The other is {copy}")
    return notes
