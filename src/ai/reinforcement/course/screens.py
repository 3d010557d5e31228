"""What the course's commands print."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from rich.console import Console

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.catalogue import NOT_STARTED, Exercise
from ai.reinforcement.course.checker import Report
from ai.reinforcement.course.grading import reports as grading
from ai.reinforcement.course.stubs import without_markers


def say(text: str, style: str = "") -> None:
    Console().print(
        printable(text), style=style, markup=False, emoji=False, highlight=False, soft_wrap=True
    )


def show_report(report: Report, *, clear: bool = False) -> None:
    if clear:
        Console().clear()
    if report.trace:
        say(f"{report.trace}\n")
    name = report.exercise.name
    if report.passed:
        say(f"{name}: passed all {report.nb_tests} tests.", "bold green")
        return
    count = f" ({report.nb_passed} of {report.nb_tests} tests pass)" if report.nb_passed else ""
    say(f"{name}: FAILED{count}\n", "bold red")
    if report.output:
        say(f"Your code printed:\n{report.output.rstrip()}\n", "dim")
    evidence, marker, diagnosis = report.text.partition("Likely mistake")
    say(evidence.rstrip())
    say(f"\n{marker}{diagnosis}\n" if marker else "", "yellow")


def show_progress(reports: Sequence[Report]) -> None:
    for number, report in enumerate(reports, start=1):
        exercise = report.exercise
        if exercise.optional and not reports[number - 2].exercise.optional:
            say("    Optional:")
        style = "green" if report.passed else "dim" if report.kind == NOT_STARTED else "red"
        count = f" ({report.nb_passed}/{report.nb_tests})" if 0 < report.score < 1 else ""
        state = "under way" if report.kind == NOT_STARTED and count else report.kind
        say(f"{number:2}. {exercise.name:25}{exercise.level:14}{state}{count}", style)
    required = [report for report in reports if not report.exercise.optional]
    say(
        f"\n{sum(report.passed for report in required)} of {len(required)} exercises passed.",
        "bold",
    )
    if todo := next((report.exercise for report in reports if not report.passed), None):
        say(f"Next{' (optional)' * todo.optional}: {todo.title}.")
        say(f"  Edit exercises/{todo.file_name}, then run: ai-rl check {todo.name}")
    else:
        say("All done. See your learners beside the library's: ai-rl compare swamp --mine")


def show_hints(exercise: Exercise, step: int) -> None:
    hints = exercise.hints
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


def show_grades(grades: Sequence[grading.Grade], out: Path) -> None:
    for grade in grades:
        for note in grade.for_instructor:
            say(f"{grade.submission}: {note}", "yellow")
    if commonest := [row for row in grading.tally(grades) if not row[1].startswith("(")][:10]:
        say("Commonest mistakes:", "bold")
        for exercise, mistake, count in commonest:
            say(f"{count:4}  {exercise}: {mistake}")
    mean = sum(grade.total for grade in grades) / len(grades)
    say(f"Graded {len(grades)}; the mean total is {mean:.2f} of {len(grades[0].reports)}.", "bold")
    say(f"See {grading.GRADES}, {grading.TALLY} and {grading.NOTES} in {out}")
