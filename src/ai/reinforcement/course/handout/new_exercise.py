"""Add a small working exercise to a course, for its instructor to edit."""

import sys
from pathlib import Path
from string import Template

from ai.reinforcement.course.exercise import CORRECTIONS, MANIFEST, SUITE, WORK
from ai.reinforcement.course.handout.stubs import write_stubs
from ai.reinforcement.course.handout.workspace import TEMPLATES
from ai.reinforcement.course.manifest import Course, read_course, why_not_a_name

PART = "Added exercises"


def add_exercise(course: Course, name: str) -> list[str]:
    """Return the names of the files written."""
    if course.workspace != course.root:
        raise ValueError(f"there is no {MANIFEST} here or above. Run: ai-rl init DIR --corrections")
    if fault := why_not_a_name(name):
        raise ValueError(fault)
    if name in course.exercises or name in sys.stdlib_module_names:
        raise ValueError(f"{name} is already the name of an exercise, or of a module of Python's")
    files = {
        f"{CORRECTIONS}/{name}.py": "new_correction.txt",
        f"{SUITE}/test_{name}.py": "new_test.txt",
        f"{CORRECTIONS}/mistakes/{name}.toml": "new_mistakes.txt",
    }
    written = [*files, f"{WORK}/{name}.py"]
    for taken in filter(Path.exists, map(course.root.joinpath, written)):
        raise ValueError(f"{taken} exists already, and is left as it is")
    for path, template in files.items():
        text = Template((TEMPLATES / template).read_text("utf-8")).substitute(name=name)
        (course.root / path).parent.mkdir(parents=True, exist_ok=True)
        (course.root / path).write_bytes(text.encode())
    entry = f'\n[[exercise]]\nname = "{name}"\npart = "{PART}"\nlevel = "easy"\n'
    has_part = any(exercise.part == PART for exercise in course.exercises.values())
    with (course.root / MANIFEST).open("a", encoding="utf-8", newline="\n") as manifest:
        manifest.write(entry if has_part else f'\n[[part]]\nname = "{PART}"\n{entry}')
    course = read_course(course.root)
    write_stubs(course, [course.exercises[name]])
    return written
