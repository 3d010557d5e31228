"""The commands of a student."""

import json
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ai.reinforcement.course import screens
from ai.reinforcement.course.checking.checker import Checker
from ai.reinforcement.course.checking.report import OTHER_TESTS, Kind, Report
from ai.reinforcement.course.exercise import PACKAGED
from ai.reinforcement.course.handout import stubs
from ai.reinforcement.course.lessons import find_lesson
from ai.reinforcement.course.manifest import Course, find_course, find_workspace, read_course

Name = Annotated[str, typer.Argument(metavar="EXERCISE")]
OptionalName = Annotated[str | None, typer.Argument(metavar="[EXERCISE]")]
Released = Annotated[
    list[str] | None,
    typer.Option("--exercises", "-e", help="Release these exercises or parts, with commas."),
]
Graded = Annotated[bool, typer.Option("--graded", help="Keep every correction out of reach.")]
Revealed = Annotated[list[str] | None, typer.Option(metavar="NAMES", help="Add these corrections.")]


def overview(context: typer.Context) -> None:
    """Learn and teach tabular reinforcement learning. Alone, it shows your progress."""
    if context.invoked_subcommand is None:
        if (course := current_course()).workspace is None:
            print("No workspace here. Make one with: ai-rl init DIR\nAll commands: ai-rl --help")
        else:
            screens.show_progress(course, _check_all(course))


def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR")],
    names: Released = None,
    graded: Graded = False,
    reveal: Revealed = None,
    corrections: Annotated[bool, typer.Option("--corrections", help="Add them all.")] = False,
    source: Annotated[
        str | None, typer.Option(help="The URL that the workspace installs this package from.")
    ] = None,
) -> None:
    """Make a workspace, add to one, or bring one up to date. Work is kept."""
    from ai.reinforcement.course.handout.workspace import REQUIREMENTS, create_workspace

    is_in_place = find_workspace(Path.cwd()) == directory.resolve()
    course = read_course(PACKAGED) if is_in_place else current_course()
    exercises, revealed = course.select(names or []), course.select(reveal or [])
    for note in create_workspace(
        course,
        directory,
        source,
        exercises=exercises,
        corrections=corrections,
        revealed=revealed,
        graded=graded,
    ):
        screens.say(note)
    screens.say(f"The workspace is ready. Go to {directory} and run: ai-rl")
    if b"file:" in (directory / REQUIREMENTS).read_bytes():
        screens.say(
            "Its requirements.txt installs the package from this machine. For other machines and "
            "for its CI workflow, put the URL of the package's repository there."
        )


def update(handout: Annotated[Path, typer.Argument(help="A folder or a zip.")]) -> None:
    """Take in your instructor's latest handout, or the site's export. All your work is kept."""
    from ai.reinforcement.course.handout.work import take_in_work
    from ai.reinforcement.course.handout.workspace import take_in

    # The course is not read, because an update that was interrupted may have left a part of it.
    workspace = find_workspace(Path.cwd()) or current_course().work.parent
    notes = take_in_work(handout, workspace)
    for note in take_in(handout, workspace) if notes is None else notes:
        screens.say(note)
    screens.say("Your workspace is up to date. Run: ai-rl")


def check(
    name: OptionalName = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show the frames and updates.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Say what is wrong and why, in one exercise or in all. Exits with 0 only on a pass."""
    course = current_course()
    folder = course.work
    ask = None if as_json else screens.terminal()
    if name is not None:
        name = course.find(name).name
        with Checker(course, ask=ask) as checker:
            report = checker.check(name, folder, trace=trace)
        if as_json:
            print(json.dumps(report.as_data(), indent=2))
        else:
            screens.show_report(report)
        raise typer.Exit(0 if report.passed else 1)

    reports = _check_all(course, trace, ask)
    if as_json:
        print(json.dumps([report.as_data() for report in reports.values()], indent=2))
    else:
        for report in reports.values():
            if report.trace or report.remarks or report.kind not in (Kind.PASSED, Kind.NOT_STARTED):
                screens.show_report(report)
                screens.say("")
        screens.show_progress(course, reports)
    exercises = course.exercises.values()
    spared = {each.name for each in exercises if each.optional and not each.is_started(folder)}
    has_passed = all(report.passed or report.name in spared for report in reports.values())
    raise typer.Exit(0 if has_passed else 1)


def watch(name: OptionalName = None) -> None:
    """Check an exercise each time that it is saved. Ctrl-C stops."""
    from ai.reinforcement.course.checking.watching import reports_on_save

    course = current_course()
    for report in reports_on_save(course, name and course.find(name).name):
        if report is not None:
            screens.show_report(report, clear=True)
        screens.say("Watching exercises/: save a file to check it. Ctrl-C stops.", "dim")


def hint(name: Name, step: Annotated[int, typer.Argument(min=1, metavar="[STEP]")] = 1) -> None:
    """Give hints by steps, from a nudge to an outline."""
    screens.show_hints(current_course().find(name), step)


def reset(name: Name) -> None:
    """Bring the stub back, and keep a copy of your work."""
    exercise = (course := current_course()).find(name)
    if backup := stubs.reset(exercise, course.work):
        screens.say(f"Your work is kept in {backup}")
    screens.say(f"exercises/{exercise.file_name} is the stub again.")


def correction(
    name: Name,
    runs: Annotated[bool, typer.Option("--run", help="Run it, in place of showing it.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Run an experiment; save its picture.")] = None,
) -> None:
    """Show a correction, or run it: an experiment prints its results, the others their updates."""
    exercise = (course := current_course()).find(name)
    if (path := exercise.correction_path) is None:
        raise ValueError(f"the correction of {exercise.name} is not handed out, or not yet")
    if plot and not exercise.experiment:
        raise ValueError(f"{exercise.name} is not an experiment, and has no picture")
    if exercise.experiment and (runs or plot):
        sys.argv[1:] = ["--plot", str(plot)] if plot else []
        runpy.run_path(str(path), run_name="__main__")
    elif runs:
        with Checker(course) as checker:
            report = checker.check(exercise.name, path.parent, trace=True)
        screens.show_report(report)
        raise typer.Exit(0 if report.passed else 1)
    else:
        screens.show_correction(exercise)


def lesson(name: Annotated[str | None, typer.Argument(metavar="[PART]")] = None) -> None:
    """Read the lesson of a part or of an exercise, or the glossary. Alone, it lists them."""
    from ai.reinforcement.course.reading import show_lesson, show_lessons

    if name is None:
        show_lessons(current_course())
    else:
        show_lesson(find_lesson(current_course(), name))


def run(
    name: Name,
    mine: Annotated[
        bool, typer.Option("--mine", help="Use the exercises that you passed.")
    ] = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save its picture.")] = None,
    seed: Annotated[int | None, typer.Option(help="Other draws.")] = None,
) -> None:
    """Run your experiment, and say whose learners it used."""
    from ai.reinforcement.course.run_button import run_experiment

    course = current_course()
    words = [f"--{key}={value}" for key, value in [("plot", plot), ("seed", seed)] if value]
    raise typer.Exit(run_experiment(course, course.find(name), words, mine=mine))


def current_course() -> Course:
    return find_course(Path.cwd())


def _check_all(
    course: Course, trace: bool = False, ask: Callable[[str], str | None] | None = None
) -> dict[str, Report]:
    folder, reports = course.work, {}
    with Checker(course, ask=ask) as checker:
        for name, exercise in course.exercises.items():
            is_there = exercise.optional or (folder / exercise.file_name).is_file()
            if is_there and exercise.is_untouched(folder):
                reports[name] = Report.of(name, Kind.NOT_STARTED)
            else:
                reports[name] = checker.check(name, folder, trace=trace)
        if course.other_tests():
            reports[OTHER_TESTS] = checker.check(OTHER_TESTS, folder)
    return reports


COMMANDS = [init, update, lesson, check, run, watch, hint, reset, correction]
