"""The pytest plugin that aims the shared suite at the library, the corrections or a student."""

import inspect
from collections.abc import Iterator
from dataclasses import asdict
from os.path import relpath
from pathlib import Path
from textwrap import fill
from typing import Any

import pytest

from ai.reinforcement._support.text import printable
from ai.reinforcement.course import solutions
from ai.reinforcement.course.catalogue import EXERCISES, Exercise
from ai.reinforcement.course.checks.verdicts import new_notebook
from ai.reinforcement.course.diagnosis import Test, diagnose
from ai.reinforcement.course.feedback import Feedback, describe
from ai.reinforcement.course.stubs import is_untouched
from ai.reinforcement.course.supervision import supervised

DIAGNOSED = ("wrong answer", "exception", "endless loop")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--target",
        help="what the course's suite tests: library, corrections, exercises, or the path of a "
        "folder of solutions (default: the library and the corrections)",
    )
    parser.addoption("--show-updates", action="store_true", help="used by: ai-rl check --trace")


def pytest_configure(config: pytest.Config) -> None:
    """From inside `exercises/`, where there is no test, plain `pytest` tests that folder."""
    here = config.invocation_params.dir
    is_plain = config.args_source == pytest.Config.ArgsSource.INVOCATION_DIR
    if is_plain and here.is_relative_to(config.rootpath / solutions.PACKAGE):
        config.args = [relpath(config.rootpath / "tests" / "course", here)]
        config.option.target = config.option.target or solutions.PACKAGE


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "solution" in metafunc.fixturenames:
        targets = ["library", "corrections"]
        if chosen := metafunc.config.getoption("target"):
            targets = [chosen]
        ids = [Path(target).name for target in targets]
        metafunc.parametrize("solution", targets, ids=ids, indirect=True, scope="module")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    target = config.getoption("target")
    is_student = target not in (None, "library", "corrections")
    if is_student and not _folder(config, target).is_dir():
        raise pytest.UsageError(
            f"--target {target}: expected library, corrections, exercises or a folder"
        )

    def is_wanted(item: pytest.Item) -> bool:
        if (exercise := _exercise(item)) is None:
            return target is None
        return exercise.in_library or _target(item) != "library"

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    order = [*EXERCISES.values(), None]
    exercises = {item: _exercise(item) for item in items if is_wanted(item)}
    items[:] = sorted(exercises, key=lambda item: order.index(exercises[item]))

    # A student who has done the twelve gets a green run, without the optional part.
    if is_student and set(exercises.values()) == set(EXERCISES.values()):
        for item, exercise in exercises.items():
            if exercise and exercise.optional and is_untouched(exercise, _folder(config, target)):
                item.add_marker(pytest.mark.skip(reason="optional, and not started"))


class _Attempt:
    """One target's solution to one exercise. It loads within a test, which reports any fault."""

    def __init__(self, exercise: Exercise, target: str, folder: Path | None) -> None:
        self.exercise, self.folder = exercise, folder
        self.first_failure: Feedback | None = None
        self.passed: list[Test] = []
        self.is_lost = False
        self._target = target
        self._solution: solutions.Solution | None = None

    def load(self) -> solutions.Solution:
        if self._solution is None:
            if self.folder is not None:
                with supervised(self.exercise, self.folder, self.exercise.seconds):
                    self._solution = solutions.student(self.exercise, self.folder)
            elif self._target == "library":
                self._solution = solutions.library(self.exercise)
            else:
                self._solution = solutions.correction(self.exercise)
        return self._solution

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.load(), name)


@pytest.fixture(scope="module")
def solution(request: pytest.FixtureRequest) -> Iterator[Any]:
    """The names that the target defines for the exercise that the test file is named after."""
    exercise = EXERCISES[request.path.stem.removeprefix("test_")]
    if hasattr(request.module, "Lake"):  # a workspace of format 1 has a suite that does not say so
        request.module.Lake.keeps_table = True
    if request.param in ("library", "corrections"):
        yield _Attempt(exercise, request.param, None)
    else:
        folder = _folder(request.config, request.param)
        with solutions.importing_from(folder):
            yield _Attempt(exercise, request.param, folder)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    attempt = pyfuncitem.funcargs.get("solution")
    if not isinstance(attempt, _Attempt):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in _parameters(pyfuncitem.obj)}
    if attempt.folder is None:
        pyfuncitem.obj(**arguments)
        return True
    if not attempt.is_lost:
        feedback = _test_student(pyfuncitem, arguments, attempt, attempt.folder)
        if feedback is None:
            if list(arguments) == ["solution"]:
                attempt.passed.append(pyfuncitem.obj)
            return True
        attempt.is_lost = feedback.fatal
        pyfuncitem.user_properties.append(("feedback", asdict(feedback)))
        if attempt.first_failure is None:
            attempt.first_failure = feedback
            pytest.fail(feedback.text, pytrace=False)
    pytest.fail(f"Begin with the first failure of {attempt.exercise.name}, above.", pytrace=False)


def _test_student(
    item: pytest.Function, arguments: dict[str, Any], attempt: _Attempt, folder: Path
) -> Feedback | None:
    exercise, loaded = attempt.exercise, None
    title = item.originalname.removeprefix("test_").replace("_", " ")
    with new_notebook(explains=attempt.first_failure is None) as notes:
        try:
            loaded = attempt.load()
            with supervised(exercise, folder, exercise.seconds):
                item.obj(**arguments)
            return None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            feedback = describe(error, exercise, folder)
        finally:
            if item.config.getoption("show_updates") and notes.trace:
                trace = "\n".join([f"Test: {title}", *(note() for note in notes.trace)])
                item.user_properties.append(("trace", printable(trace)))
    if loaded is None:
        feedback.fatal = True
    elif attempt.first_failure is None and feedback.kind in DIAGNOSED:
        feedback.text += f"\n(Test: {title}.)"
        group = _group_of(item)
        if feedback.fatal:  # once is slow enough
            group = [test for test in group if test == item.obj]
        for mistake in diagnose(exercise, loaded, folder, group=group, passed=attempt.passed):
            feedback.mistakes.append(mistake.name)
            feedback.text += f"\n\nLikely mistake: {mistake.name}.\n{fill(mistake.explanation, 78)}"
    feedback.text = printable(feedback.text)
    return feedback


def _group_of(item: pytest.Function) -> list[Test]:
    """The tests of the same class, or module, that need nothing but a solution."""
    owner = item.instance or item.module
    tests = [getattr(owner, name) for name in dir(owner) if name.startswith("test_")]
    return [test for test in tests if _parameters(test) == ["solution"]]


def _parameters(test: Test) -> list[str]:
    return list(inspect.signature(test).parameters)


def _folder(config: pytest.Config, target: str) -> Path:
    """`exercises` is the one beside pytest's settings, wherever pytest is run from."""
    base = config.rootpath if target == solutions.PACKAGE else config.invocation_params.dir
    return (base / target).resolve()


def _target(item: pytest.Item) -> str | None:
    callspec = getattr(item, "callspec", None)
    return callspec.params.get("solution") if callspec else None


def _exercise(item: pytest.Item) -> Exercise | None:
    return EXERCISES.get(item.path.stem.removeprefix("test_")) if _target(item) else None
