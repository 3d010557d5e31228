"""The commands of an instructor."""

from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ai.reinforcement.course import screens
from ai.reinforcement.course.cli.student import (
    Graded,
    OptionalName,
    Released,
    Revealed,
    current_course,
)
from ai.reinforcement.course.exercise import MANIFEST
from ai.reinforcement.course.handout.stubs import stale_stubs, write_stubs
from ai.reinforcement.course.manifest import find_course


def grade(
    submissions: Annotated[Path, typer.Argument(help="The class's download: a folder or a zip.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the reports go.")],
    names: Annotated[
        list[str] | None,
        typer.Option("--exercises", "--exercise", "-e", help="Exercises or parts, with commas."),
    ] = None,
    required: Annotated[
        bool, typer.Option("--required", help="Leave out the optional exercises.")
    ] = False,
    student: Annotated[
        str | None, typer.Option(metavar="NAME", help="All of it is this student's work.")
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="TITLE", help="For Canvas. Default: the name of DIR.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="Of the fresh cases. Default: a secret one for each DIR.")
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Let the students' code act with your rights.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")] = None,
) -> None:
    """Grade a class, or some of it again. The students' code runs confined."""
    from ai.reinforcement.course.grading.grade import grade_class
    from ai.reinforcement.course.grading.grading_worker import NotConfinedError

    # A submission may hold a course of its own, which must not mark it.
    if Path.cwd().resolve().is_relative_to(submissions.resolve()):
        course = find_course(submissions.resolve().parent)
    else:
        course = current_course()
    everything = [each for each in course.exercises.values() if not (required and each.optional)]
    exercises = course.select(names or []) or everything
    run = partial(
        grade_class,
        course,
        submissions,
        out,
        exercises,
        student=student,
        seed=seed,
        assignment=assignment,
        jobs=jobs,
        progress=True,
    )
    try:
        graded = run(confined=not unconfined)
    except NotConfinedError as error:
        risk = f"code cannot be confined here ({error}). It could read and change your files"
        if not (screens.terminal() and typer.confirm(f"Careful: {risk}. Grade all the same?")):
            raise ValueError(f"{risk}. On a throwaway machine, pass --unconfined") from None
        graded = run(confined=False)
    screens.show_grades(graded, course, out)


def stubs(
    check: Annotated[bool, typer.Option("--check", help="Only tell if they are current.")] = False,
) -> None:
    """Write the stubs from the corrections. A file that differs is copied to backups/ first."""
    stale = stale_stubs(course := current_course())
    if check:
        for exercise in stale:
            screens.say(f"{exercise.file_name} is not the current stub")
    for name, backup in write_stubs(course, [] if check else stale).items():
        screens.say(f"{name} is written" + (f"; the old one is {backup}" if backup else ""))
    if not stale:
        screens.say("The stubs are current.")
    raise typer.Exit(1 if check and stale else 0)


def new(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Add a small working exercise to this course, for you to edit."""
    from ai.reinforcement.course.handout.new_exercise import add_exercise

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


def site(
    directory: Annotated[Path, typer.Argument(metavar="DIR")],
    names: Released = None,
    graded: Graded = False,
    reveal: Revealed = None,
    serve: Annotated[bool, typer.Option("--serve", help="Then show it to this machine.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="Of --serve.")] = 8_000,
) -> None:
    """Write this course as a static site, which needs nothing but a browser."""
    from ai.reinforcement.course.site.build import build_site
    from ai.reinforcement.course.site.serving import server_for

    course = current_course()
    exercises, revealed = course.select(names or []), course.select(reveal or [])
    with server_for(directory, port) if serve else nullcontext() as server:
        screens.say("Fetching Pyodide and its wheels, and building...")
        for note in build_site(
            course, directory, exercises=exercises, graded=graded, revealed=revealed
        ):
            screens.say(note)
        screens.say(f"Any static host can serve the site, which is in {directory}")
        if server:
            screens.say(f"Open http://127.0.0.1:{server.server_port}/ now. Ctrl-C stops.", "bold")
            with suppress(KeyboardInterrupt):
                server.serve_forever()


COMMANDS = [site, grade, stubs, new, prove]
