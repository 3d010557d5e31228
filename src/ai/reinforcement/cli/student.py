"""The commands of a student."""

import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from ai.reinforcement.course import screens, workspace
from ai.reinforcement.course.catalogue import (
    CORRECTIONS,
    EXERCISES,
    NOT_STARTED,
    Exercise,
    find_exercise,
)
from ai.reinforcement.course.checker import Checker, Report
from ai.reinforcement.course.stubs import is_untouched

Name = Annotated[str, typer.Argument(metavar="EXERCISE")]
OptionalName = Annotated[str | None, typer.Argument(metavar="[EXERCISE]")]


def overview(context: typer.Context) -> None:
    """Learn and teach tabular reinforcement learning. Alone, it shows your progress."""
    if context.invoked_subcommand is None:
        try:
            folder = _folder()
        except ValueError:
            print("No workspace here. Make one with: ai-rl init DIR\nAll commands: ai-rl --help")
        else:
            screens.show_progress(_check_all(folder))


def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR")],
    corrections: Annotated[bool, typer.Option("--corrections", help="Add them too.")] = False,
    source: Annotated[
        str | None, typer.Option(help="The URL that the workspace installs this package from.")
    ] = None,
) -> None:
    """Make a workspace with the stubs and their tests. Existing files are kept."""
    source = source or workspace.install_source()
    if source is None:
        raise ValueError("cannot tell where this package was installed from: pass --source URL")
    for name in workspace.create_workspace(directory, source, corrections=corrections):
        screens.say(f"Kept your {name}")
    screens.say(f"The workspace is ready. Go to {directory} and run: ai-rl")
    if "file:" in source:
        screens.say(
            "Its requirements.txt installs the package from this machine. For other machines and "
            "for its CI workflow, put the URL of the package's repository there."
        )


def check(
    name: OptionalName = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show the frames and updates.")] = False,
) -> None:
    """Say what is wrong and why, in one exercise or in all. Exits with 0 only on a pass."""
    folder = _folder()
    if name is None:
        reports = _check_all(folder, trace)
        for report in reports:
            if report.trace or report.kind not in ("passed", NOT_STARTED):
                screens.show_report(report)
        screens.show_progress(reports)
        owed = [
            r for r in reports if not (r.exercise.optional and is_untouched(r.exercise, folder))
        ]
    else:
        exercise = find_exercise(name)
        with Checker() as checker:
            owed = [checker.check(exercise, folder, trace=trace)]
        screens.show_report(owed[0])
    raise typer.Exit(0 if all(report.passed for report in owed) else 1)


def watch(name: OptionalName = None) -> None:
    """Check an exercise each time that it is saved. Ctrl-C stops."""
    from ai.reinforcement.course.watching import reports_on_save

    folder, exercise = _folder(), find_exercise(name) if name else None
    for report in reports_on_save(folder, exercise):
        if report is not None:
            screens.show_report(report, clear=True)
        screens.say(f"Watching {folder.name}/: save a file to check it. Ctrl-C stops.", "dim")


def hint(name: Name, step: Annotated[int, typer.Argument(min=1, metavar="[STEP]")] = 1) -> None:
    """Give hints by steps, from a nudge to an outline."""
    screens.show_hints(find_exercise(name), step)


def reset(name: Name) -> None:
    """Bring the stub back, and keep a copy of your work."""
    exercise = find_exercise(name)
    if backup := workspace.reset(exercise, _folder()):
        screens.say(f"Your work is kept in {backup}")
    screens.say(f"exercises/{exercise.file_name} is the stub again.")


def correction(
    name: Name,
    run: Annotated[bool, typer.Option("--run", help="Run it, in place of showing it.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Run an experiment; save its picture.")] = None,
) -> None:
    """Show a correction, or run it: an experiment prints its results, the others their updates."""
    exercise = find_exercise(name)
    if exercise.is_experiment and (run or plot):
        sys.argv[1:] = ["--plot", str(plot)] if plot else []
        runpy.run_path(str(CORRECTIONS / exercise.file_name), run_name="__main__")
    elif plot:
        raise ValueError(f"{exercise.name} is not an experiment, and has no picture")
    elif run:
        with Checker() as checker:
            report = checker.check(exercise, CORRECTIONS, trace=True)
        screens.show_report(report)
        raise typer.Exit(0 if report.passed else 1)
    else:
        screens.show_correction(exercise)


def _folder() -> Path:
    return workspace.find_exercises_folder(Path.cwd())


def _check_all(folder: Path, trace: bool = False) -> list[Report]:
    def report_on(exercise: Exercise) -> Report:
        if (folder / exercise.file_name).is_file() and is_untouched(exercise, folder):
            return Report(exercise, kind=NOT_STARTED)
        return checker.check(exercise, folder, trace=trace)

    with Checker() as checker:
        return [report_on(exercise) for exercise in EXERCISES.values()]


COMMANDS = [init, check, watch, hint, reset, correction]
