"""Add a small working exercise to a course, for its instructor to edit."""

import sys
from string import Template

from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course.exercise import CORRECTIONS, MANIFEST, SUITE, WORK, Exercise
from ai.reinforcement.course.handout.stubs import stub_of, write_stubs
from ai.reinforcement.course.handout.workspace import TEMPLATES
from ai.reinforcement.course.manifest import Course, why_not_a_name

PART = "Added exercises"


def add_exercise(course: Course, name: str) -> list[str]:
    """Return the names of the files written."""
    if course.workspace != course.root:
        raise ValueError(f"there is no {MANIFEST} here or above. Run: ai-rl init DIR --corrections")
    if fault := why_not_a_name(name):
        raise ValueError(fault)
    if name in course.exercises or name in sys.stdlib_module_names:
        raise ValueError(f"{name} is already the name of an exercise, or of a module of Python's")
    templates = {
        f"{CORRECTIONS}/{name}.py": "new_correction.txt",
        f"{SUITE}/test_{name}.py": "new_test.txt",
        f"{CORRECTIONS}/mistakes/{name}.toml": "new_mistakes.txt",
    }
    files = {
        path: Template((TEMPLATES / template).read_text("utf-8")).substitute(name=name)
        for path, template in templates.items()
    }
    files[f"{WORK}/{name}.py"] = stub_of(files[f"{CORRECTIONS}/{name}.py"])
    for path, text in files.items():
        # A file with the same text comes from a run that was interrupted.
        if (taken := course.root / path).exists() and taken.read_bytes() != text.encode():
            raise ValueError(f"{taken} exists already, and is left as it is")
    for path, text in files.items():
        write_file(course.root / path, text.encode())
    write_stubs(course, [Exercise(course.root, name, PART, "easy")])
    entry = f'\n[[exercise]]\nname = "{name}"\npart = "{PART}"\nlevel = "easy"\n'
    if PART not in course.parts:
        entry = f'\n[[part]]\nname = "{PART}"\n{entry}'
    write_file(course.root / MANIFEST, (course.root / MANIFEST).read_bytes() + entry.encode())
    return list(files)
