"""Name the mistake behind a failure, by comparing the student's code with each known one.

A mistake is named only if the correction, once given that mistake, does just what the student's
code does on every test of the group that failed. If none does, or several do, nothing is said.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from ai.reinforcement.course.catalogue import Exercise
from ai.reinforcement.course.checks.verdicts import Endless, Wrong, new_notebook, same
from ai.reinforcement.course.mistakes import Edits, Mistake, mistaken_solution, variants_of
from ai.reinforcement.course.solutions import Solution
from ai.reinforcement.course.supervision import supervised

Test = Callable[[Solution], None]
SECONDS = 0.25  # for each test: it only costs a diagnosis if a slow machine runs out


class _Behaviour(NamedTuple):
    error: BaseException | None
    replays: list[Callable[[Any], bool]]


def diagnose(
    exercise: Exercise,
    solution: Solution,
    folder: Path,
    *,
    group: Sequence[Test],
    passed: Sequence[Test],
) -> list[Mistake]:
    """`group` holds the test that failed and its kin, and `passed` all the tests before it."""
    seen = [(test, _watch(exercise, folder, test, solution)) for test in group]
    seen.sort(key=lambda item: item[1].error is None)  # failures rule out the most
    if not seen or seen[0][1].error is None:
        return []

    def fitting(suspects: Iterable[tuple[tuple[Mistake, ...], Edits]]) -> set[tuple[Mistake, ...]]:
        fits = [
            (mistakes, suspect)
            for mistakes, edits in suspects
            if (suspect := mistaken_solution(exercise, edits)) is not None
            and all(_acts_alike(exercise, suspect, *item) for item in seen)
        ]
        if len({mistakes for mistakes, _ in fits}) > 1:
            fits = [
                (mistakes, suspect)
                for mistakes, suspect in fits
                if all(_watch(exercise, None, test, suspect).error is None for test in passed)
            ]
        return {mistakes for mistakes, _ in fits}

    variants = variants_of(exercise)
    found = fitting(((mistake,), edits) for mistake, edits in variants)
    if not found and seen[0][1].replays:
        found = fitting(
            ((first, second), edits + more)
            for (first, edits), (second, more) in combinations(variants, 2)
            if first != second
        )
    return list(found.pop()) if len(found) == 1 else []


def _watch(exercise: Exercise, folder: Path | None, test: Test, solution: Solution) -> _Behaviour:
    with new_notebook(explains=False) as notes:
        try:
            with supervised(exercise, folder, SECONDS, quiet=True):
                test(solution)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return _Behaviour(error, notes.replays)
    return _Behaviour(None, notes.replays)


def _acts_alike(exercise: Exercise, suspect: Solution, test: Test, student: _Behaviour) -> bool:
    if student.replays:
        try:
            return all(replay(suspect) for replay in student.replays)
        except (Exception, Wrong):
            return False
    ours, theirs = _watch(exercise, None, test, suspect).error, student.error
    if isinstance(ours, Wrong) and isinstance(theirs, Wrong):
        return ours.observed is not None and same(ours.observed, theirs.observed, ours.tolerance)
    return type(ours) is type(theirs) or (isinstance(ours, Endless) and isinstance(theirs, Endless))
