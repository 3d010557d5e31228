"""What the course's commands print."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

from rich.console import Console

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.checking import wording
from ai.reinforcement.course.checking.report import OTHER_TESTS, UNWRITTEN, Kind, Report
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.handout.stubs import without_markers
from ai.reinforcement.course.lessons import lesson_path, slug
from ai.reinforcement.course.manifest import Course

if TYPE_CHECKING:
    from ai.reinforcement.course.grading.grade import Graded

MAX_NOTES = 20


def say(text: str, style: str = "") -> None:
    Console().print(
        printable(text), style=style, markup=False, emoji=False, highlight=False, soft_wrap=True
    )


def show_report(report: Report, *, clear: bool = False) -> None:
    if clear:
        Console().clear()
    for number, (text, style) in enumerate(wording.paragraphs(report)):
        say(f"\n{text}" if number else text, style)


def terminal() -> Callable[[str], str | None] | None:
    """Return how a debugger can ask the student, if they are at a terminal."""
    if not (sys.stdin and sys.stdin.isatty()):
        return None

    def ask(text: str) -> str | None:
        from ai.reinforcement.course.checking.debugger import from_terminal

        return from_terminal(printable(text))

    return ask


def show_progress(course: Course, reports: Mapping[str, Report]) -> None:
    exercises, part = list(course.exercises.values()), None
    for number, exercise in enumerate(exercises, start=1):
        if exercise.part != part:
            say(part := exercise.part, "bold")
        name = f"+{exercise.name}" if exercise.optional else exercise.name
        _say_state(f"{number:2}. {name:24} {exercise.level:13} ", reports[exercise.name])
    if (others := reports.get(OTHER_TESTS)) and (others.nb_tests or not others.passed):
        _say_state(f"{'Other tests':43}", others)
    required = [reports[exercise.name].passed for exercise in exercises if not exercise.optional]
    extra = [reports[exercise.name].passed for exercise in exercises if exercise.optional]
    also = f" Of the {len(extra)} optional ones (+), {sum(extra)}." if extra else ""
    say(f"\n{sum(required)} of {len(required)} exercises passed.{also}", "bold")
    if todo := next_exercise(exercises, reports):
        heading = "Next (optional)" if todo.optional else "Next"
        say(f"{heading}: {todo.title}.")
        kin = (each for each in exercises if each.part == todo.part)
        if lesson_path(course, todo.part) and not any(reports[each.name].passed for each in kin):
            say(f"  First read its lesson: ai-rl lesson {slug(todo.part)}")
        if not (course.work / todo.file_name).is_file():
            say("  Its file is missing. To get it, and keep your work: ai-rl init .")
        say(f"  Edit exercises/{todo.file_name}, then run: ai-rl check {todo.name}")
    elif others is None or others.passed:
        say("All done. Watch a learner of yours on a new problem, or set it beside the library's:")
        say("  ai-rl play windy --learner qlearning_with_update --mine --drive")
        say("  ai-rl compare tram --mine")


def next_exercise(exercises: list[Exercise], reports: Mapping[str, Report]) -> Exercise | None:
    """Return the first to finish. An optional one that the student skipped waits until the end."""
    begun = [n for n, each in enumerate(exercises) if reports[each.name].kind != Kind.NOT_STARTED]
    passed_over = [each for each in exercises[: max(begun, default=0)] if each.optional]
    unfinished = (each for each in exercises if not reports[each.name].passed)
    return min(unfinished, key=passed_over.__contains__, default=None)


def _say_state(label: str, report: Report) -> None:
    count = f" ({report.nb_passed}/{report.nb_tests})" if 0 < report.score < 1 else ""
    style = "green" if report.passed else "dim" if report.kind in UNWRITTEN else "red"
    say(f"{label}{report.kind}{count}", style)


def show_hints(exercise: Exercise, step: int) -> None:
    hints = exercise.statement.hints
    if not hints:
        say(f"{exercise.name} has no hint.")
    for number, hint in enumerate(hints[:step], start=1):
        say(f"Hint {number} of {len(hints)}", "bold")
        say((hint if "\n" in hint else fill(hint, 78)) + "\n")
    if step < len(hints):
        say(f"For more: ai-rl hint {exercise.name} {step + 1}", "dim")


def show_correction(exercise: Exercise) -> None:
    from rich.syntax import Syntax

    source = without_markers(exercise)
    if (console := Console()).is_terminal:
        console.print(Syntax(source, "python", theme="ansi_dark", word_wrap=True))
    else:
        print(source, end="")


def show_grades(graded: "Graded", course: Course, out: Path) -> None:
    from ai.reinforcement.course.grading import records, reports

    grades = graded.grades
    notes = [f"{grade.name}: {note}" for grade in grades for note in grade.notes]
    names = {grade.name for grade in grades}
    others = [grade for grade in graded.everyone if grade.name not in names]
    notes[:0] = [f"{grade.name}: {doubt}" for grade in others for doubt in grade.doubts]
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"... and {len(notes) - MAX_NOTES} more"]
    for note in notes:
        say(note, "yellow")
    if graded.strays:
        say(f"Left aside, as nobody's submission: {', '.join(graded.strays)}", "yellow")
    if commonest := [row for row in reports.tally(grades) if not row[1].startswith("(")][:10]:
        say("Commonest mistakes:", "bold")
        for exercise, mistake, count in commonest:
            say(f"{count:4}  {exercise}: {mistake}")
    mean, most = sum(grade.total for grade in grades) / len(grades), max(g.out_of for g in grades)
    say(f"Graded {len(grades)}; the mean total is {mean:.2f} of {most:g}.", "bold")
    results = [result for grade in grades for result in grade.record.results.values()]
    if nb_zeros := sum(bool(result.note) and not result.points for result in results):
        say(f"Zeros that no failed test explains: {nb_zeros}. Read {records.NOTES}.", "bold yellow")
    if alike := {name for name, _ in reports.likenesses(graded.everyone, course)}:
        say(f"Submissions with work like the correction or another's: {len(alike)}.", "yellow")
    if others:
        say(f"Other rows, kept as they were: {len(others)}.")
    say(f"The fresh cases had --seed {graded.seed}.")
    say(f"See {records.GRADES}, {records.TALLY} and {records.NOTES} in {out}")
