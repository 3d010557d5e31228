"""What a page can show before Python has loaded: the map, the lessons and the statements."""

import ast
import re
from collections.abc import Collection
from contextlib import chdir
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ai.reinforcement.course.exercise import LESSONS, WORK, Exercise
from ai.reinforcement.course.handout.stubs import without_markers
from ai.reinforcement.course.lessons import lessons_of, slug, title_of
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.player.planning import PLANNERS
from ai.reinforcement.course.site.commands import scene_of
from ai.reinforcement.course.site.typeset import lesson_as_html, renderer
from ai.reinforcement.experiments.settings import parse_options
from ai.reinforcement.learners.description import all_learners
from ai.reinforcement.problems.loading import load_problem


def course_as_json(course: Course, revealed: Collection[str] = ()) -> dict[str, Any]:
    """A correction that is `revealed` needs no pass."""
    parts = list(dict.fromkeys(each.part for each in course.exercises.values()))
    texts = _released_lessons(course)
    for name, text in texts.items():
        _check_problems(name, text, course)
    updates_policy = {name: each.agent.updates_policy for name, each in all_learners().items()}
    return {
        "parts": [{"name": part, "lesson": slug(part)} for part in parts],
        "lessons": [
            {"name": name, "title": title_of(text), "html": lesson_as_html(text, course, texts)}
            for name, text in texts.items()
        ],
        "exercises": [_exercise(each, name in revealed) for name, each in course.exercises.items()],
        "learners": [
            {
                "name": name,
                "updates_policy": updates_policy.get(name, False),
                "plans": name in PLANNERS,
            }
            for name in [*sorted(updates_policy), *PLANNERS]
        ],
    }


def lesson_files(course: Course) -> list[Path]:
    """Return the files that a released lesson names. Any other may be the instructor's alone."""
    home, text = course.root / LESSONS, unquote("\n".join(_released_lessons(course).values()))
    names = {path: re.escape(path.relative_to(home).as_posix()) for path in home.rglob("*")}
    return [
        path
        for path, name in names.items()
        if path.suffix != ".md" and re.search(rf"""([("<]|\./|{LESSONS}/){name}(?![\w.])""", text)
    ]


def _released_lessons(course: Course) -> dict[str, str]:
    parts = {each.part for each in course.exercises.values()}
    to_come = {slug(part) for part in course.parts if part not in parts}
    return {n: p.read_text("utf-8-sig") for n, p in lessons_of(course).items() if n not in to_come}


def _check_problems(lesson: str, text: str, course: Course) -> None:
    """Try the course, so that the instructor meets a fault before the students do."""
    for scene in filter(None, map(scene_of, text.splitlines())):
        if scene["problem"].startswith(f"{WORK}/"):
            continue
        try:
            with chdir(course.root):
                load_problem(scene["problem"], **parse_options(scene["options"]))
        except ValueError as error:
            advice = f"A file of your own goes in {LESSONS}/, and is named with that path"
            raise ValueError(f"in the lesson {lesson}, {error}\n{advice}") from None


def _exercise(exercise: Exercise, is_revealed: bool) -> dict[str, Any]:
    stub = exercise.statement.stub
    text = (ast.get_docstring(ast.parse(stub)) or "").partition("\n")[2]
    text = re.sub(r"^(Level: \w+\.|Check it: .*)$", "", text, flags=re.MULTILINE)
    text = re.sub(r"run\s+`ai-rl run \w+`", "press Run", text)
    return {
        **{key: getattr(exercise, key) for key in ("name", "title", "part", "level", "optional")},
        "experiment": exercise.experiment,
        "statement": renderer(html=False).render(text),
        "stub": stub,
        "correction": without_markers(exercise) if is_revealed else "",
        "hints": exercise.statement.hints,
        "questions": {label.split(".")[1]: text for label, text in exercise.questions.items()},
    }
