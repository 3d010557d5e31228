"""The suite is strict and fair.

Every run tries one mistake and one right solution for each exercise. `-m thorough` tries the rest.
"""

from pathlib import Path

import pytest

from ai.reinforcement.course.catalogue import EXERCISES
from ai.reinforcement.course.mistakes import MISTAKES, edited, variants_of
from ai.reinforcement.course.stubs import stub_of

RIGHT_SOLUTIONS = Path(__file__).parents[1] / "right_solutions"


def first_of_each_kind(cases):
    """`cases` gives (kind, id, values)."""
    seen = set()
    for kind, name, values in cases:
        yield pytest.param(*values, id=name, marks=[pytest.mark.thorough] * (kind in seen))
        seen.add(kind)


def report_on(checker, exercise, source, folder):
    (folder / exercise.file_name).write_text(source, encoding="utf-8")
    return checker.check(exercise, folder)


@pytest.mark.parametrize(
    ("exercise", "mistake", "edits"),
    list(
        first_of_each_kind(
            (
                exercise,
                f"{exercise.name}: {mistake}",
                (exercise, mistake, edits),
            )
            for exercise in EXERCISES.values()
            for mistake, edits in variants_of(exercise)
        )
    ),
)
def test_a_known_mistake_is_rejected_and_named(checker, exercise, mistake, edits, tmp_path):
    report = report_on(checker, exercise, edited(exercise, edits), tmp_path)
    assert (report.passed, report.mistakes) == (False, [mistake.name]), report.text


@pytest.mark.parametrize("mistake", MISTAKES, ids=str)
def test_a_mistake_still_fits_the_corrections(mistake):
    fits = [
        [edited(EXERCISES[name], edits) for name in mistake.exercises] for edits in mistake.variants
    ]
    assert all(map(any, fits)), "a variant applies to no exercise"
    assert all(map(any, zip(*fits, strict=True))), "an exercise has no variant"


@pytest.mark.parametrize(
    "path",
    list(
        first_of_each_kind(
            (path.parent, f"{path.parent.name}: {path.stem}", (path,))
            for path in sorted(RIGHT_SOLUTIONS.glob("*/*.py"))
        )
    ),
)
def test_a_right_solution_passes(checker, path, tmp_path):
    report = report_on(checker, EXERCISES[path.parent.name], path.read_text("utf-8"), tmp_path)
    assert report.passed, report.text


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_an_exercise_is_complete(exercise):
    assert len(list((RIGHT_SOLUTIONS / exercise.name).glob("*.py"))) >= (
        1 if exercise.is_experiment else 3
    )
    assert len(exercise.hints) == 3
    stub = stub_of(exercise)
    assert stub.isascii()
    for part in "Level: ", "Example: ", f"ai-rl check {exercise.name}", "raise NotImplementedError":
        assert part in stub
    for part in "HINTS", "ANSWERS =", "# begin solution", "# end solution":
        assert part not in stub


@pytest.mark.thorough
@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_an_untouched_stub_passes_none_of_its_tests(checker, exercise, tmp_path):
    report = report_on(checker, exercise, stub_of(exercise), tmp_path)
    assert (report.kind, report.nb_passed) == ("not started", 0)


def test_two_mistakes_at_once_are_both_named(checker, tmp_path):
    sarsa, names = (
        EXERCISES["sarsa"],
        ["the estimate is overwritten", "the target takes the maximum"],
    )
    edits = sum((edits for mistake, edits in variants_of(sarsa) if mistake.name in names), ())
    assert report_on(checker, sarsa, edited(sarsa, edits), tmp_path).mistakes == names


def test_an_unknown_mistake_gets_the_arithmetic_and_no_guess(checker, tmp_path):
    sarsa = EXERCISES["sarsa"]
    source = edited(sarsa, (("target = reward +", "target = 3 * reward +"),))
    report = report_on(checker, sarsa, source, tmp_path)
    assert report.mistakes == []
    assert "a -go(1)-> end" in report.text
    assert "old 0, target 1, step size 1/1, new 1" in report.text
    assert "should be 1, but you returned 3" in report.text


def test_a_weak_test_is_told_what_slipped_through(checker, tmp_path):
    exercise = EXERCISES["write_a_test"]
    source = edited(exercise, (("    script: Script = {", "    return\n    script: Script = {"),))
    text = report_on(checker, exercise, source, tmp_path).text
    assert "the target takes the maximum" in text
    assert "the estimate is overwritten" not in text
