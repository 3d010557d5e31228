"""The commands of an instructor."""

from pathlib import Path
from typing import Annotated

import typer

from ai.reinforcement.cli.student import OptionalName, current_course
from ai.reinforcement.course import screens
from ai.reinforcement.course.exercise import MANIFEST
from ai.reinforcement.course.handout.new_exercise import add_exercise
from ai.reinforcement.course.handout.stubs import stale_stubs, write_stubs
from ai.reinforcement.course.manifest import find_course


def grade(
    submissions: Annotated[Path, typer.Argument(help="A folder: one folder or zip a student.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the reports go.")],
    names: Annotated[
        list[str] | None,
        typer.Option("--exercises", "--exercise", "-e", help="Only these, separated by commas."),
    ] = None,
    required: Annotated[
        bool, typer.Option("--required", help="Leave out the optional parts.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")] = None,
) -> None:
    """Grade a class. This runs the students' code, and is no sandbox."""
    from ai.reinforcement.course.grading.grade import grade_class

    # A submission may hold a course of its own, which must not mark it.
    if Path.cwd().resolve().is_relative_to(submissions.resolve()):
        course = find_course(submissions.resolve().parent)
    else:
        course = current_course()
    chosen = {
        course.find(name) for group in names or [] for name in group.replace(",", " ").split()
    }
    exercises = [
        exercise
        for exercise in course.exercises.values()
        if exercise in chosen or not (chosen or (required and exercise.optional))
    ]
    grades = grade_class(course, submissions, out, exercises, jobs=jobs, progress=True)
    screens.show_grades(grades, out)


def stubs(
    check: Annotated[bool, typer.Option("--check", help="Only tell if they are current.")] = False,
) -> None:
    """Write the stubs from the corrections. A file that differs is copied to backups/ first."""
    stale = stale_stubs(course := current_course())
    for exercise in stale if check else []:
        screens.say(f"{exercise.file_name} is not the current stub")
    for name, backup in write_stubs(course, [] if check else stale).items():
        screens.say(f"{name} is written" + (f"; the old one is {backup}" if backup else ""))
    if not stale:
        screens.say("The stubs are current.")
    raise typer.Exit(1 if check and stale else 0)


def new(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Add a small working exercise to this course, for you to edit."""
    for path in add_exercise(current_course(), name):
        screens.say(f"Wrote {path}")
    screens.say(f"{name} is listed in {MANIFEST}. After your edits, run: ai-rl stubs")
    screens.say(f"Then check it all: ai-rl prove {name}")


def prove(name: OptionalName = None) -> None:
    """Show that stubs fail, corrections pass, and each known mistake is rejected and named."""
    from ai.reinforcement.course.checking import proof

    course, is_proven = current_course(), True
    exercises = [course.find(name)] if name else list(course.exercises.values())
    for exercise, nb_tried, faults in proof.prove(course, exercises):
        verdict = "NOT PROVEN" if faults else f"proven, on {nb_tried} solutions"
        screens.say(f"{exercise.name}: {verdict}", "red" if faults else "green")
        for fault in faults:
            screens.say(f"{fault}\n")
        is_proven &= not faults
    raise typer.Exit(0 if is_proven else 1)


COMMANDS = [grade, stubs, new, prove]
