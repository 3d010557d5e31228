"""The catalogue of known mistakes. Each is a few edits to the text of a correction.

The edited correction serves twice: the checker compares a student's code with it, and the
project's tests prove that the suite rejects it and names it.
"""

from ai.reinforcement.course import solutions
from ai.reinforcement.course.catalogue import Exercise
from ai.reinforcement.course.mistakes import acting, learning, planning
from ai.reinforcement.course.mistakes.mistake import Edits, Mistake

__all__ = [
    "MISTAKEN_FILE",
    "MISTAKES",
    "Edits",
    "Mistake",
    "edited",
    "mistaken_solution",
    "variants_of",
]

MISTAKEN_FILE = "<solution>"
MISTAKES = [*acting.MISTAKES, *learning.MISTAKES, *planning.MISTAKES]


def edited(exercise: Exercise, edits: Edits) -> str | None:
    """The correction with the edits, or None if they do not apply to it."""
    source = exercise.correction
    for old, new in edits:
        if source.count(old) != 1:
            return None
        source = source.replace(old, new)
    return source


def variants_of(exercise: Exercise) -> list[tuple[Mistake, Edits]]:
    return [
        (mistake, edits)
        for mistake in MISTAKES
        if exercise.name in mistake.exercises
        for edits in mistake.variants
        if edited(exercise, edits) is not None
    ]


def mistaken_solution(exercise: Exercise, edits: Edits) -> solutions.Solution | None:
    source = edited(exercise, edits)
    return None if source is None else solutions.from_source(exercise, source, MISTAKEN_FILE)
