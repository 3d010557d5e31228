"""The commands of an instructor."""

from pathlib import Path
from typing import Annotated

import typer

from ai.reinforcement.course import screens, workspace
from ai.reinforcement.course.catalogue import EXERCISES, find_exercise
from ai.reinforcement.course.stubs import is_untouched


def grade(
    submissions: Annotated[Path, typer.Argument(help="A folder: one folder or zip a student.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the reports go.")],
    names: Annotated[
        list[str] | None,
        typer.Option("--exercises", "--exercise", "-e", help="Only these, separated by commas."),
    ] = None,
    required: Annotated[bool, typer.Option("--required", help="Only the first twelve.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")] = None,
) -> None:
    """Grade a class. This runs the students' code, and is no sandbox."""
    from ai.reinforcement.course.grading.grade import grade_class

    chosen = {
        find_exercise(name) for group in names or [] for name in group.replace(",", " ").split()
    }
    exercises = [
        exercise
        for exercise in EXERCISES.values()
        if exercise in chosen or not (chosen or (required and exercise.optional))
    ]
    grades = grade_class(submissions, out, exercises, jobs=jobs, progress=True)
    screens.show_grades(grades, out)


def stubs(
    check: Annotated[bool, typer.Option("--check", help="Only tell if they are current.")] = False,
) -> None:
    """Write the stubs from the corrections. A file that differs is copied to backups/ first."""
    folder = workspace.find_exercises_folder(Path.cwd())
    stale = [
        exercise
        for exercise in EXERCISES.values()
        if not (folder / exercise.file_name).is_file() or not is_untouched(exercise, folder)
    ]
    for exercise in stale:
        backup = None if check else workspace.reset(exercise, folder)
        state = "is not the current stub" if check else "is written"
        screens.say(
            f"{exercise.file_name} {state}" + (f"; the old one is {backup}" if backup else "")
        )
    if not stale:
        screens.say("The stubs are current.")
    raise typer.Exit(1 if check and stale else 0)


COMMANDS = [grade, stubs]
