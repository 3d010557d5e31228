"""The lessons of a course: `docs/lessons/PART.md`, in the Markdown of `docs/exercises.md`."""

import re
from contextlib import suppress
from pathlib import Path

from ai.reinforcement._support.text import suggestion
from ai.reinforcement.course.exercise import LESSONS
from ai.reinforcement.course.manifest import Course

PREDICTION = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
EQUATION = re.compile(r"^\$\$\n(.*?)\n\$\$$", re.DOTALL | re.MULTILINE)


def slug(part: str) -> str:
    return re.sub(r"\W+", "_", part.lower())


def lesson_path(course: Course, part: str) -> Path | None:
    return lessons_of(course).get(slug(part))


def lessons_of(course: Course) -> dict[str, Path]:
    """Return the lessons of the parts in order, and then any other page, such as the glossary."""
    pages = {slug(path.stem): path for path in sorted((course.root / LESSONS).glob("*.md"))}
    return {name: pages[name] for name in [*map(slug, course.parts), *pages] if name in pages}


def find_lesson(course: Course, name: str) -> Path:
    """Find a lesson by its name or number, or by the name of one of its exercises."""
    lessons = lessons_of(course)
    key = {str(number): each for number, each in enumerate(lessons, 1)}.get(name, Path(name).stem)
    with suppress(ValueError):
        key = key if slug(key) in lessons or key.isdigit() else course.find(name).part
    if slug(key) not in lessons:
        advice = suggestion(key, lessons) or f" They are: {', '.join(lessons) or 'none'}."
        raise ValueError(f"there is no lesson {name!r}.{advice}")
    return lessons[slug(key)]


def title_of(text: str) -> str:
    return text.lstrip().partition("\n")[0].lstrip("# ")
