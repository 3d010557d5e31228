"""The pytest plugin, which finds the course that pytest is run in."""

import sys
from os.path import relpath
from pathlib import Path

import pytest

from ai.reinforcement.course.checking.hooks import REFERENCES, CourseHooks
from ai.reinforcement.course.checking.limits import watchdog
from ai.reinforcement.course.exercise import MANIFEST, SUITE, WORK
from ai.reinforcement.course.manifest import Course, find_course
from ai.reinforcement.course.toml_tables import CourseError


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--target",
        help="what the course's suite tests: library, corrections, exercises, or the path of a "
        "folder of solutions (default: the library and the corrections)",
    )


def pytest_configure(config: pytest.Config) -> None:
    try:
        course = find_course(config.rootpath)
    except CourseError as error:
        raise pytest.UsageError(str(error)) from None
    here, target = config.invocation_params.dir, config.getoption("target")
    is_plain = config.args_source == pytest.Config.ArgsSource.INVOCATION_DIR
    if is_plain and not here.is_relative_to(tests := config.rootpath / "tests") and tests.is_dir():
        config.args = [relpath(tests, here)]
        target = target or (WORK if here.is_relative_to(config.rootpath / WORK) else None)
    if course.workspace not in (None, course.root):
        # By the names of its modules, since pytest would split a full path at any "[" in it.
        sys.path.insert(0, str(course.root))
        config.option.pyargs = True
        config.args = [_in_the_package(course, here, argument) for argument in config.args]
    if target is not None and target not in REFERENCES:
        target = ((config.rootpath if target == WORK else here) / target).resolve()
        if not target.is_dir():
            raise pytest.UsageError(
                f"--target {target.name}: expected library, corrections, exercises or a folder"
            )
    config.pluginmanager.register(CourseHooks(course, target, watchdog))


def pytest_report_header(config: pytest.Config) -> list[str]:
    advice = f"With no {MANIFEST}, the package's tests run. To use those here: ai-rl init ."
    return [] if (config.rootpath / MANIFEST).is_file() else [advice]


def _in_the_package(course: Course, here: Path, argument: str) -> str:
    """A workspace of format 1 is tested by the packaged suite, as `ai-rl check` does it."""
    name, colons, test = argument.partition("::")
    path = (here / name).resolve()
    if path.is_relative_to(workspace := course.work.parent):
        inside = (
            Path(SUITE) if path in (workspace, workspace / "tests") else path.relative_to(workspace)
        )
        if inside.is_relative_to(SUITE) and (course.root / inside).exists():
            return ".".join(inside.with_suffix("").parts) + colons + test
    return argument
